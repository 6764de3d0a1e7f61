from tests.index.wiring.checks import check


def test_net_http():
    check(
        """
        #- main.go
        package main
        import "net/http"
        type files struct{}
        func (f files) ServeHTTP(w http.ResponseWriter, r *http.Request) {}
        func show(w http.ResponseWriter, r *http.Request) {}
        func logged(next http.Handler) http.Handler {
            return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {})
        }
        func probe(db string) http.HandlerFunc {
            return func(w http.ResponseWriter, r *http.Request) {}
        }
        func api() http.Handler {
            mux := http.NewServeMux()
            mux.HandleFunc("GET /items/{id}", show)
            return logged(mux)
        }
        func main() {
            http.Handle("/api/", http.StripPrefix("/api", api()))
            http.Handle("/files/", logged(files{}))
            http.HandleFunc("GET /{$}", probe(""))
        }
        """,
        """
        GET /api/items/{id} -> show [logged]
        ANY /files/{*rest} -> files.ServeHTTP [logged]
        GET / -> probe
        """,
    )


def test_gin_with_fields_helpers_and_tables():
    check(
        """
        #- main.go
        package main
        import "github.com/gin-gonic/gin"
        type server struct{ api *gin.RouterGroup }
        type route struct { path string; handler gin.HandlerFunc }
        func list(c *gin.Context) {}
        func show(c *gin.Context) {}
        func (s *server) put(path string, h gin.HandlerFunc) { s.api.PUT(path, audit, h) }
        func users(g *gin.RouterGroup) {
            for _, r := range []route{{path: "", handler: list}, {path: "/:id", handler: show}} {
                g.GET(r.path, r.handler)
            }
        }
        func main() {
            r := gin.New()
            r.GET("/open", list)
            r.Use(auth)
            s := &server{api: r.Group("/api")}
            s.put("/a", list)
            s.put("/b", show)
            users(s.api.Group("users"))
        }
        """,
        """
        GET /open -> list
        PUT /api/a -> list [auth, audit]
        PUT /api/b -> show [auth, audit]
        GET /api/users -> list [auth]
        GET /api/users/{id} -> show [auth]
        """,
    )


def test_chi_echo_and_gorilla():
    check(
        """
        #- chi.go
        package main
        import "github.com/go-chi/chi/v5"
        func show() {}
        func admin() chi.Router { r := chi.NewRouter(); r.Delete("/{id}", show); return r }
        func a() {
            r := chi.NewRouter()
            r.Route("/chi", func(r chi.Router) {
                r.Group(func(r chi.Router) { r.Use(auth); r.Mount("/admin", admin()) })
                r.With(paged).Get("/all", show)
            })
        }
        #- echo.go
        package main
        import "github.com/labstack/echo/v4"
        func b() { e := echo.New(); e.Group("/echo", auth).POST("/:id", show, limit) }
        #- gorilla.go
        package main
        import "github.com/gorilla/mux"
        func c() {
            sub := mux.NewRouter().PathPrefix("/mux").Subrouter()
            sub.HandleFunc("/{id:[0-9]+}", show).Methods("PUT")
            sub.PathPrefix("/static/").HandlerFunc(show)
        }
        """,
        """
        DELETE /chi/admin/{id} -> show [auth]
        GET /chi/all -> show [paged]
        POST /echo/{id} -> show [auth, limit]
        PUT /mux/{id} -> show
        ANY /mux/static/{*rest} -> show
        """,
    )


def test_fiber_and_httprouter():
    check(
        """
        #- fiber.go
        package main
        import "github.com/gofiber/fiber/v2"
        func show(c *fiber.Ctx) { c.Get("Accept") }
        func a() {
            app := fiber.New()
            app.Use("/admin", auth)
            app.Route("/admin", func(r fiber.Router) { r.Get("/:id?", show) })
            app.Post("/open", show)
        }
        #- router.go
        package main
        import "github.com/julienschmidt/httprouter"
        type builder struct{ *httprouter.Router }
        func (b *builder) add(path string) { b.GET(path, show) }
        func b() { b := &builder{Router: httprouter.New()}; b.add("/files/*name") }
        """,
        """
        GET /admin(/{id}) -> show [auth]
        POST /open -> show
        GET /files/{*name} -> show
        """,
    )


def test_files_and_routes_without_handlers():
    check(
        """
        #- gin.go
        package main
        import "github.com/gin-gonic/gin"
        func a() { r := gin.New(); r.Static("/img", "."); r.StaticFile("/icon", "i"); r.OPTIONS("/*any") }
        #- echo.go
        package main
        import "github.com/labstack/echo/v4"
        func send(c echo.Context) { c.File("a.txt") }
        func b() { e := echo.New(); e.Static("/up/", "."); e.File("/robots.txt", "r") }
        #- chi.go
        package main
        import "github.com/go-chi/chi/v5"
        func c() { chi.NewRouter().HandleFunc("PUT /get", send) }
        """,
        """
        GET /img/{*filepath} -> ?
        HEAD /img/{*filepath} -> ?
        GET /icon -> ?
        HEAD /icon -> ?
        OPTIONS /{*any} -> ?
        GET /up/{*} -> ?
        GET /robots.txt -> ?
        PUT /get -> send
        """,
    )


def test_paths_from_maps_interfaces_and_branches():
    check(
        """
        #- main.go
        package main
        import ("net/http"; "path"; "github.com/knadh/koanf")
        type client interface{ Name() string }
        type slack struct{}
        func (s slack) Name() string { return "slack" }
        func show() {}
        func edit() {}
        func oauth(c client) { http.HandleFunc("/oauth/"+c.Name(), show) }
        func main(ko *koanf.Koanf) {
            oauth(slack{})
            for at, h := range map[string]func(){"GET /a": show, "PUT /b": edit} { http.HandleFunc(at, h) }
            drafts := ""
            if single { drafts = "/d" }
            http.HandleFunc(drafts+"/edit", edit)
            http.HandleFunc(path.Join("/admin", ""), show)
            http.HandleFunc(ko.String("base")+"/file", show)
        }
        """,
        """
        ANY /oauth/slack -> show
        GET /a -> show
        PUT /b -> edit
        ANY /edit -> edit
        ANY /d/edit -> edit
        ANY /admin -> show
        ANY …/file -> show
        """,
    )


def test_a_helper_may_prepend_handlers_or_leave_routes_out():
    check(
        """
        #- main.go
        package main
        import "github.com/gin-gonic/gin"
        var editable = false
        func show() {}
        func logged(all ...gin.HandlerFunc) []gin.HandlerFunc {
            if quiet { return all }
            return append([]gin.HandlerFunc{log}, all...)
        }
        func resource(g *gin.Engine, at string, writable bool) {
            g.GET(at, logged(auth, show)...)
            if writable {
                g.POST(at, show)
            }
        }
        func main() { r := gin.New(); resource(r, "/a", false); resource(r, "/b", editable) }
        """,
        """
        GET /a -> show [log, auth]
        GET /b -> show [log, auth]
        POST /b -> show
        """,
    )


def test_a_router_is_followed_through_a_type_assertion():
    check(
        """
        #- main.go
        package main
        import ("net/http"; "github.com/gorilla/mux")
        type server struct{ http.Server }
        func show() {}
        func add(r *mux.Router) { r.HandleFunc("/a", show) }
        func main() {
            s := &server{Server: http.Server{Handler: mux.NewRouter().PathPrefix("/v2").Subrouter()}}
            add(s.Server.Handler.(*mux.Router))
        }
        """,
        "ANY /v2/a -> show",
    )


def test_a_group_of_echo_guards_what_is_added_later_and_the_root_all():
    check(
        """
        #- main.go
        package main
        import "github.com/labstack/echo/v4"
        func show() {}
        func main() {
            e := echo.NewWithConfig(echo.Config{})
            api := e.Group("/api")
            public := api.Group("/public")
            limited(e.Group("/other"))
            api.GET("/early", show)
            api.Use(auth)
            limited(api)
            public.GET("/info", show)
            api.GET("/late", show)
            e.Use(logged)
        }
        func limited(g *echo.Group) { g.Use(limit) }
        """,
        """
        GET /api/early -> show [logged]
        GET /api/public/info -> show [logged]
        GET /api/late -> show [logged, auth, limit]
        """,
    )


def test_a_group_of_chi_does_not_guard_an_earlier_group_within_it():
    check(
        """
        #- main.go
        package main
        import "github.com/go-chi/chi/v5"
        func show() {}
        func main() {
            chi.NewRouter().Group(func(r chi.Router) {
                r.Group(func(r chi.Router) { r.Get("/early", show) })
                r.Use(auth)
                r.Get("/late", show)
            })
        }
        """,
        "GET /early -> show\nGET /late -> show [auth]",
    )


def test_fiber_orders_a_route_by_its_own_place_and_not_its_groups():
    check(
        """
        #- main.go
        package main
        import "github.com/gofiber/fiber/v2"
        func show() {}
        func main() {
            app := fiber.New()
            api := app.Group("/api")
            api.Get("/early", show)
            app.Use(auth)
            api.Get("/late", show)
        }
        """,
        "GET /api/early -> show\nGET /api/late -> show [auth]",
    )


def test_macarons_groups_hold_what_is_added_while_they_run():
    check(
        """
        #- main.go
        package main
        import "gopkg.in/macaron.v1"
        func auth() {}
        func show() {}
        func save() {}
        func notes(m *macaron.Macaron) { m.Route("/notes/?:id", "GET,PUT", show) }
        func main() {
            m := macaron.New()
            m.Get("/^:kind(new|old)$", show)
            m.Group("/api", func() {
                m.Combo("/me").Get(show).Post(save)
                notes(m)
            }, auth)
        }
        """,
        """
        GET /{kind} -> show
        GET /api/me -> show [auth]
        POST /api/me -> save [auth]
        GET /api/notes(/{id}) -> show [auth]
        PUT /api/notes(/{id}) -> show [auth]
        """,
    )


def test_flamego():
    check(
        """
        #- main.go
        package main
        import "github.com/flamego/flamego"
        func show() {}
        func main() {
            f := flamego.Classic()
            f.Group("/{id: /[0-9]{1,9}/}", func() { f.Get("/files/{path: **}", show) })
        }
        """,
        "GET /{id}/files/{*path} -> show",
    )
