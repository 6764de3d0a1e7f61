from tests.index.wiring.checks import check, wiring

TREE = r"""
    #- config/routes.yaml
    controllers:
        resource: {path: ../src/, namespace: App}
        prefix: /admin
    feed:
        path: /feed.{_format}
        controller: App\Blog::all
        defaults: {_format: xml}
    #- config/packages/security.yaml
    security:
        access_control:
            - {path: ^/admin, roles: ROLE_ADMIN}
    #- src/Blog.php
    <?php
    namespace App;
    use Symfony\Component\Routing\Attribute\Route;
    #[Route('/blog', name: 'blog_')]
    class Blog {
        #[Route('/{slug}', methods: ['GET']), IsGranted('view')]
        function show($slug) {}
        /**
         * @Route("/{page}", name="all", methods={"GET"}, requirements={"page"="\d+"}, priority=2)
         */
        function all($page = 1) {}
    }
    """
SHOW = "GET /admin/blog/{slug} -> Blog.show [access_control(ROLE_ADMIN), IsGranted(view)]"
ALL = "GET /admin/blog(/{page}) -> Blog.all [access_control(ROLE_ADMIN)]"


def test_attributes_annotations_and_yaml_make_routes():
    found = wiring(TREE).wires
    assert [(wire.name, *wire.aliases) for wire in found] == [
        ("GET /admin/blog(/{page})", "blog_all"),
        ("GET /admin/blog/{slug}", "blog_app_blog_show"),
        ("ANY /feed(.{_format})", "feed"),
    ]
    assert [wire.ends[0].line for wire in found] == [11, 7, 11]


def test_priority_decides_between_routes():
    check(TREE, f"{ALL}\n{SHOW}", name="/admin/blog/2")


def test_a_broken_file_is_a_gap():
    found = wiring(TREE.replace("feed:", "feed: ["))
    assert "config/routes.yaml" in [gap.name for gap in found.gaps]


def test_an_inherited_route_with_a_name_is_there_once():
    check(
        r"""
        #- src/Api.php
        <?php
        use Symfony\Component\Routing\Attribute\Route;
        class Api { #[Route('/version', name: 'version')] function version() {} }
        class Tags extends Api {}
        """,
        "ANY /version -> Api.version",
    )


def test_a_firewall_adds_the_paths_that_no_route_has():
    firewalls = """security:
        firewalls:
            main:
                form_login: ~
                json_login: {check_path: api_login}
                logout: {path: /out}"""
    tree = TREE.replace("security:", firewalls).replace("/feed.{_format}", "/out")
    found = [wire.name for wire in wiring(tree).wires if "blog" not in wire.name]
    assert sorted(found) == ["ANY /out", "GET /login", "POST /login_check"]
