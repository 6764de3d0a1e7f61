from tests.index.wiring.checks import check, wiring

SPRING = """
    #- src/main/resources/application.properties
    server.servlet.context-path=/shop
    #- src/main/java/shop/Paths.java
    package shop;
    class Paths { static final String API = "/api"; }
    #- src/main/java/shop/OrdersApi.java
    package shop;
    import org.springframework.web.bind.annotation.*;
    @RequestMapping(Paths.API + "/orders")
    interface OrdersApi { @GetMapping("{id}") Order show(int id); }
    #- src/main/java/shop/Orders.java
    package shop;
    import org.springframework.web.bind.annotation.*;
    @RestController
    class Orders implements OrdersApi {
        public Order show(int id) { return null; }
        @PreAuthorize("admin")
        @RequestMapping(path = {"/new", "${draft:/draft}"}, method = RequestMethod.GET)
        void draft() {}
        @PostMapping void create() {}
    }
    #- src/main/java/shop/Billing.java
    package shop;
    import org.springframework.web.bind.annotation.GetMapping;
    @FeignClient interface Billing { @GetMapping("/bills") void bills(); }
"""


def test_spring():
    check(
        SPRING,
        """
        GET (/shop)/api/orders/{id} -> Orders.show
        GET (/shop)/api/orders/new -> Orders.draft [PreAuthorize]
        GET (/shop)/api/orders/draft -> Orders.draft [PreAuthorize]
        POST (/shop)/api/orders -> Orders.create
        """,
    )


def test_the_most_specific_route_comes_first():
    check(
        SPRING,
        """
        GET (/shop)/api/orders/new -> Orders.draft [PreAuthorize]
        GET (/shop)/api/orders/{id} -> Orders.show
        """,
        name="get /api/orders/new",
    )


def test_jax_rs():
    check(
        """
        #- App.java
        import jakarta.ws.rs.*;
        @ApplicationPath("api") class App {}
        class Base { @DELETE @Path("{id}") void remove() {} }
        @Path("users") @RolesAllowed("admin") class Users extends Base {
            @GET void list() {}
            @Path("{id}/keys") Keys keys() { return new Keys(); }
        }
        class Keys { @POST void add() {} }
        """,
        """
        GET /api/users -> Users.list [RolesAllowed]
        DELETE /api/users/{id} -> Base.remove [RolesAllowed]
        POST /api/users/{id}/keys -> Keys.add [RolesAllowed]
        """,
    )


def test_jax_rs_is_served_where_its_servlet_is_mapped():
    resource = 'import jakarta.ws.rs.*; @Path("x") class X { @GET void get() {} }'
    check(
        {
            **{f"{name}/src/main/{name}/X.java": f"package {name}; {resource}" for name in "abcd"},
            "a/src/main/Web.java": """class Web { void start() {
                all.addServlet(new Holder(new ServletContainer(config)), "/code/*");
                all.addServlet(new Holder(Files.class), "/files/*"); } }""",
            "b/src/main/web.xml": """
                <servlet><servlet-name>r</servlet-name><servlet-class>a.ServletContainer</servlet-class></servlet>
                <servlet-mapping><servlet-name>r</servlet-name><url-pattern>/xml/*</url-pattern></servlet-mapping>
                <servlet-mapping><servlet-name>s</servlet-name><url-pattern>/s/*</url-pattern></servlet-mapping>""",
            "c/src/main/application.properties": "quarkus.rest.path=/key",
            "d/src/main/App.java": 'class App { void run() { env.jersey().setUrlPattern("/set/*"); } }',
        },
        """
        GET /code/x -> X.get
        GET /xml/x -> X.get
        GET /key/x -> X.get
        GET /set/x -> X.get
        """,
    )


def test_springs_router_functions():
    check(
        """
        #- Routes.java
        import org.springframework.web.servlet.function.RouterFunctions;
        import static org.springframework.web.servlet.function.RequestPredicates.*;
        class Routes {
            void show() {}
            @Bean RouterFunction<?> built() {
                return RouterFunctions.route()
                    .path("/people", b -> b.GET("/{id}", accept(JSON), this::show).POST(this::show))
                    .PUT("/x", this::show)
                    .build();
            }
            Object joined() {
                return RouterFunctions.route(GET("/a").and(accept(JSON)), this::show)
                    .andRoute(DELETE("/b"), this::show);
            }
        }
        """,
        """
        GET /people/{id} -> Routes.show
        POST /people -> Routes.show
        PUT /x -> Routes.show
        GET …/a -> Routes.show
        DELETE …/b -> Routes.show
        """,
    )


def test_the_first_url_rule_that_matches_is_a_guard():
    tree = """
        #- A.java
        import org.springframework.web.bind.annotation.*;
        @RestController class A {
            @GetMapping("/a/{id}") void show() {}
            @PutMapping("/a/{id}") void save() {}
            @GetMapping("/a/me") void me() {}
            @GetMapping("/hook") void hook() {}
            @GetMapping("/b") void other() {}
            static final String[] OWN = {"/x", "/a/me"};
            @Order(2) void chain(HttpSecurity http) {
                http.authorizeHttpRequests(a -> a.requestMatchers(OWN).authenticated()
                    .requestMatchers(HttpMethod.GET, "/a/*").permitAll().antMatchers("/a/**")
                    .hasRole("X").requestMatchers(unknown()).permitAll()
                    .anyRequest().denyAll());
            }
            @Order(1) void hooks(HttpSecurity http) {
                http.antMatcher("/hook/**").authorizeRequests().anyRequest().anonymous();
            }
        }
    """
    check(
        tree,
        """
        GET /a/{id} -> A.show [permitAll]
        PUT /a/{id} -> A.save [hasRole(X)]
        GET /a/me -> A.me [authenticated]
        GET /hook -> A.hook [anonymous]
        GET /b -> A.other
        """,
    )
    assert [(gap.reason, gap.place.line) for gap in wiring(tree).gaps] == [("URL rules", 12)]


def test_exchanges_are_routes_only_where_a_controller_implements_them():
    check(
        """
        #- People.java
        import org.springframework.web.bind.annotation.RestController;
        import org.springframework.web.service.annotation.*;
        @HttpExchange("/people") interface People { @GetExchange("/{id}") String one(); }
        @HttpExchange("/remote") interface Client { @GetExchange String all(); }
        @RestController class Served implements People { public String one() {} }
        """,
        "GET /people/{id} -> Served.one",
    )


def test_a_predicate_with_a_computed_path_is_no_route():
    check(
        """
        #- Pages.java
        import static org.springframework.web.reactive.function.server.RequestPredicates.GET;
        import org.springframework.web.reactive.function.server.*;
        class Pages {
          String home() { return "/home"; }
          Object show(ServerRequest request) {}
          @Bean RouterFunction<ServerResponse> all() {
            return RouterFunctions.route(GET(home()).or(GET("/start")), this::show); } }
        """,
        """
        GET /home -> Pages.show
        GET /start -> Pages.show
        """,
    )


def test_a_controller_has_the_mappings_of_its_interface_or_is_a_gap():
    tree = """
        #- shop/CartsApi.java
        package shop;
        import org.springframework.web.bind.annotation.*;
        interface CartsApi { @PostMapping("/carts") void add(); }
        #- shop/Controllers.java
        package shop;
        import org.springframework.beans.factory.InitializingBean;
        import org.springframework.web.bind.annotation.RestController;
        import shop.generated.OrdersApi;
        @RestController class Carts implements CartsApi, InitializingBean { public void add() {} }
        @RestController class Orders implements OrdersApi { public void place() {} }
    """
    check(tree, "POST /carts -> Carts.add")
    assert [(gap.reason, gap.place.line) for gap in wiring(tree).gaps] == [("unknown use", 6)]
