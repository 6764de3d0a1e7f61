"""Libraries with no rules. Where one is imported, answers say which wires may be missing."""

from outrider.index.wiring.model import WireKind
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


def _hiding(kind: WireKind, *rows: tuple[str, str]) -> tuple[Framework, ...]:
    """A framework for each package of some rows, which give languages and then packages."""
    return tuple(
        Framework(package, languages, (package,), (), hides=kind)
        for languages, packages in rows
        for package in packages.split()
    )


UNRULED = _hiding(
    "route",
    (PYTHON, "aiohttp.web bottle cherrypy falcon litestar ninja pyramid sanic tornado.web"),
    (JAVASCRIPT, "@adonisjs/core @angular/router @hapi/hapi @trpc/server elysia restify"),
    (GO, "github.com/beego/beego github.com/emicklei/go-restful github.com/kataras/iris"),
    (GO, "github.com/danielgtaylor/huma github.com/go-fuego/fuego goa.design/goa"),
    (GO, "github.com/go-martini/martini github.com/gogf/gf github.com/zeromicro/go-zero/rest"),
    (GO, "github.com/cloudwego/hertz github.com/gobuffalo/buffalo github.com/revel/revel"),
    (JVM, "io.javalin io.ktor.server io.micronaut.http.annotation io.vertx.ext.web spark"),
    (RUST, "poem rocket salvo tide warp"),
    (CSHARP, "FastEndpoints Nancy ServiceStack"),
    (PHP, "ApiPlatform Cake\\Routing Slim yii\\web"),
)
GEMS = tuple(
    Framework(gem, RUBY, (f"/{gem}",), (), signs=(gem,))  # a `require` is recorded with a slash
    for gem in ("grape", "hanami", "roda", "sinatra")
)
MESSAGING = _hiding(
    "event",
    (PYTHON, "aio_pika aiokafka confluent_kafka faststream kafka nats paho.mqtt pika"),
    (JAVASCRIPT, "@google-cloud/pubsub amqplib kafkajs mqtt nats"),
    (GO, "github.com/ThreeDotsLabs/watermill github.com/asaskevich/EventBus"),
    (GO, "github.com/IBM/sarama github.com/Shopify/sarama github.com/segmentio/kafka-go"),
    (GO, "github.com/nats-io/nats.go github.com/rabbitmq/amqp091-go github.com/streadway/amqp"),
    (JVM, "io.nats.client org.axonframework org.eclipse.microprofile.reactive.messaging"),
    (RUST, "async_nats lapin rdkafka"),
    (CSHARP, "Azure.Messaging.ServiceBus Confluent.Kafka RabbitMQ.Client"),
    (PHP, "PhpAmqpLib"),
)
UNRULED_ORMS = _hiding(
    "table",
    (PYTHON, "beanie mongoengine peewee pony.orm pymongo tortoise"),
    (JAVASCRIPT, "@adonisjs/lucid @mikro-orm/core bookshelf kysely"),
    (GO, "entgo.io/ent github.com/uptrace/bun go.mongodb.org/mongo-driver xorm.io/xorm"),
    (JVM, "androidx.room org.jetbrains.exposed org.jooq"),
    (CSHARP, "LinqToDB MongoDB.Driver NHibernate"),
)
