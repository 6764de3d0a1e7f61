"""Web frameworks that have no rules. Where one is imported, answers say that routes are missing."""

from outrider.index.wiring.rows import CSHARP, GO, JAVASCRIPT, JVM, PHP, PYTHON, RUST, Framework

UNRULED = tuple(
    Framework(package, languages, (package,), ())
    for languages, packages in (
        (PYTHON, "aiohttp.web bottle cherrypy falcon litestar ninja pyramid sanic tornado.web"),
        (JAVASCRIPT, "@adonisjs/core @hapi/hapi @trpc/server elysia restify"),
        (GO, "github.com/beego/beego github.com/emicklei/go-restful github.com/kataras/iris"),
        (JVM, "io.javalin io.ktor.server io.micronaut.http.annotation io.vertx.ext.web spark"),
        (RUST, "poem rocket salvo tide warp"),
        (CSHARP, "FastEndpoints Nancy ServiceStack"),
        (PHP, "ApiPlatform Cake\\Routing Slim yii\\web"),
    )
    for package in packages.split()
)
