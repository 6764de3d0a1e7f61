"""Web frameworks that have no rules. Where one is imported, answers say that routes are missing."""

from outrider.index.wiring.rows import (
    CSHARP,
    GO,
    JAVASCRIPT,
    JVM,
    PHP,
    PYTHON,
    RUBY,
    RUST,
    Framework,
)

UNRULED = tuple(
    Framework(package, languages, (package,), ())
    for languages, packages in (
        (PYTHON, "aiohttp.web bottle cherrypy falcon litestar ninja pyramid sanic tornado.web"),
        (JAVASCRIPT, "@adonisjs/core @angular/router @hapi/hapi @trpc/server elysia restify"),
        (GO, "github.com/beego/beego github.com/emicklei/go-restful github.com/kataras/iris"),
        (JVM, "io.javalin io.ktor.server io.micronaut.http.annotation io.vertx.ext.web spark"),
        (RUST, "poem rocket salvo tide warp"),
        (CSHARP, "FastEndpoints Nancy ServiceStack"),
        (PHP, "ApiPlatform Cake\\Routing Slim yii\\web"),
    )
    for package in packages.split()
)
GEMS = tuple(
    Framework(gem, RUBY, (f"/{gem}",), (), signs=(gem,))  # a `require` is recorded with a slash
    for gem in ("grape", "hanami", "roda", "sinatra")
)
