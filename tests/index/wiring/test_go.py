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
