from tests.index.wiring.checks import check, wiring

FASTAPI = """
    #- app/config.py
    class Settings:
        API: str = "/api"
    settings = Settings()
    #- app/main.py
    from fastapi import Depends, FastAPI
    from app import items
    from app.config import settings
    app = FastAPI()
    app.add_middleware(Cors)
    for router in [items.router, items.tags]:
        app.include_router(router, prefix=f"{settings.API}/v1", dependencies=[Depends(token)])
    #- app/routers.py
    import fastapi
    class OwnRouter(fastapi.APIRouter): ...
    def make(name):
        return fastapi.APIRouter(prefix="/" + name)
    #- app/items.py
    from app.routers import OwnRouter, make
    router, cache = OwnRouter(prefix="/items"), {}
    tags = make("tags")
    lost = make("lost")
    @router.get("/{id}")
    def show(id, user=Depends(current_user)):
        cache.get("/x")
    @router.api_route("/new", methods=["GET", "PUT"])
    def new(): ...
    @tags.post("")
    def tag(): ...
    @lost.get("/x")
    def unserved(): ...
"""


def test_fastapi():
    check(
        FASTAPI,
        """
        GET /api/v1/items/{id} -> show [Cors, token, current_user]
        GET /api/v1/items/new -> new [Cors, token]
        PUT /api/v1/items/new -> new [Cors, token]
        POST /api/v1/tags -> tag [Cors, token]
        GET …/lost/x -> unserved
        """,
    )
    assert [gap.reason for gap in wiring(FASTAPI).gaps] == ["not mounted"]


def test_the_first_route_that_matches_comes_first():
    check(
        FASTAPI,
        """
        GET /api/v1/items/{id} -> show [Cors, token, current_user]
        GET /api/v1/items/new -> new [Cors, token]
        """,
        name="GET /api/v1/items/new",
    )


def test_flask():
    check(
        """
        #- shop/__init__.py
        from flask import Flask
        def create():
            app = Flask(__name__)
            from shop.cart import bp, other
            app.register_blueprint(bp, url_prefix="/basket")
            app.register_blueprint(other)
            return app
        #- shop/cart.py
        from flask import Blueprint, request
        from flask.views import MethodView
        bp = Blueprint("cart", __name__, url_prefix="/cart")
        other = Blueprint("other", __name__, url_prefix="/other")
        @bp.before_request
        def load(): ...
        @bp.route("/<int:id>", methods=["POST"])
        @login_required
        def add(id):
            request.args.get("/x")
        class Help(MethodView):
            def get(self): ...
        other.add_url_rule("/help", view_func=Help.as_view("help"))
        """,
        """
        POST /basket/{id} -> add [load, login_required]
        GET /other/help -> Help.get
        """,
    )


DJANGO = r"""
    #- site_/settings.py
    ROOT_URLCONF = "site_.urls"
    INSTALLED_APPS = []
    BLOG = "blog/"
    #- site_/urls.py
    from django.urls import include, path, re_path
    from rest_framework.routers import DefaultRouter
    from django.conf import settings
    from blog import views
    router = DefaultRouter()
    router.register("posts", views.Posts, basename="post")
    urlpatterns = [path("", include("allauth.urls")), path(settings.BLOG, include("blog.urls"))]
    urlpatterns += [re_path(r"^api/(?P<version>v\d)/", include(router.urls))]
    #- blog/urls.py
    from django.urls import path
    from . import views
    app_name = "blog"
    urlpatterns = [path("<int:pk>/", cached(views.Page.as_view()), name="page")]
    urlpatterns.append(path("vote/", views.vote))
    #- blog/views.py
    from django.views.generic import DetailView
    from rest_framework import viewsets
    class Page(DetailView):
        def post(self): ...
    @login_required
    @require_POST
    def vote(request): ...
    class Posts(viewsets.ReadOnlyModelViewSet):
        permission_classes = [IsAuthenticated]
        def list(self): ...
        @action(detail=True, methods=["post"], permission_classes=[IsAdmin])
        def pin(self): ...
"""


def test_django():
    check(
        DJANGO,
        """
        ANY /{*rest} -> ?
        GET /blog/{pk}/ -> Page [cached]
        POST /blog/{pk}/ -> Page.post [cached]
        POST /blog/vote/ -> vote [login_required]
        GET /api/{version}/posts/ -> Posts.list [IsAuthenticated]
        GET /api/{version}/posts/{pk}/ -> Posts [IsAuthenticated]
        POST /api/{version}/posts/{pk}/pin/ -> Posts.pin [IsAdmin]
        """,
    )


def test_finds_a_route_by_its_name():
    check(DJANGO, "POST /blog/{pk}/ -> Page.post [cached]", name="POST blog:page")


def test_says_when_a_framework_has_no_rules():
    found = wiring({"app.py": "import tornado.web\n", "notes.py": "# not falcon\n"})
    assert [(gap.reason, gap.name) for gap in found.gaps] == [("unknown framework", "tornado.web")]


def test_default_permissions_guard_the_api_views_that_set_none():
    check(
        """
        #- settings.py
        INSTALLED_APPS = []
        ROOT_URLCONF = "urls"
        REST_FRAMEWORK = {"DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAdminUser"]}
        #- urls.py
        from django.urls import path
        from rest_framework.decorators import api_view
        from rest_framework.views import APIView
        class A(APIView):
            def get_permissions(self): return super().get_permissions()
            def get(self): ...
        class B(A):
            permission_classes = []
        @api_view()
        def c(request): ...
        def d(request): ...
        urlpatterns = [path("a", A.as_view()), path("b", B.as_view()), path("c", c), path("d", d)]
        """,
        """
        GET /a -> A.get [get_permissions, IsAdminUser]
        GET /b -> A.get [get_permissions]
        GET /c -> c [IsAdminUser]
        ANY /d -> d
        """,
    )


def test_flask_views_serve_only_the_methods_that_they_are_given():
    check(
        """
        #- app.py
        from flask import Blueprint, Flask
        from flask.views import MethodView, View
        from flask_restful import Api, Resource
        class Form(View):
            methods = ["POST"]
            def dispatch_request(self): ...
        class Item(MethodView):
            def get(self): ...
            def delete(self): ...
        shop, api = Blueprint("shop", __name__, url_prefix="/shop"), Api(prefix="/v1")
        shop.add_url_rule("/form", view_func=Form.as_view("form"))
        shop.add_url_rule("/<id>", view_func=Item.as_view("item"), methods=["DELETE"])
        api.init_app(shop)
        @api.resource("/tags")
        class Tags(Resource):
            def get(self): ...
        def plugin_hook(app):
            app.register_blueprint(shop)
        def typed_hook(server: Flask):
            server.route("/hand")(plugin_hook)
        def create_app():
            return Flask(__name__)
        """,
        """
        POST /shop/form -> Form.dispatch_request
        DELETE /shop/{id} -> Item.delete
        GET /shop/v1/tags -> Tags.get
        GET /hand -> plugin_hook
        """,
    )


def test_fastapi_serves_a_folder():
    check(
        """
        #- app.py
        from fastapi import FastAPI
        from fastapi.staticfiles import StaticFiles
        FastAPI().mount("/static", StaticFiles(directory="static"))
        """,
        "GET /static/{*path} -> ?",
    )


def test_a_subclass_of_a_rest_router_keeps_the_routes_of_each_instance():
    check(
        """
        #- settings.py
        ROOT_URLCONF = "urls"
        #- urls.py
        from django.urls import include, path
        from rest_framework import routers, viewsets
        class Plain(routers.SimpleRouter): ...
        class Extended(routers.DefaultRouter):
            @property
            def urls(self):
                return super().urls + [one.route for one in self.extra]
        class Further(Extended):
            @property
            def urls(self):
                found = super().urls
                return found
        class Items(viewsets.ViewSet):
            def list(self): ...
        plain, old, new, further = Plain(), Extended(), Extended(), Further()
        plain.register("a", Items)
        old.register("b", Items)
        new.register("c", Items)
        further.register("d", Items)
        urlpatterns = [
            path("v0/", include(plain.urls)),
            path("v1/", include(old.urls)),
            path("v2/", include(new.urls)),
        ]
        urlpatterns += further.urls
        """,
        """
        GET /v0/a/ -> Items.list
        GET /v1/b/ -> Items.list
        GET /v2/c/ -> Items.list
        GET /d/ -> Items.list
        """,
    )


def test_a_view_sets_routes_are_named_for_its_model():
    check(
        """
        #- urls.py
        from rest_framework import routers, viewsets
        from . import models
        class Items(viewsets.GenericViewSet):
            queryset = models.Item.objects.all()
            def list(self): ...
        router = routers.SimpleRouter()
        router.register("items", Items)
        urlpatterns = router.urls
        #- settings.py
        ROOT_URLCONF = "urls"
        """,
        "GET /items/ -> Items.list",
        name="item-list",
    )
