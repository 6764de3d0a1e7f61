"""Libraries with no rules. Where one is imported, answers say that routes or events are missing."""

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
        (GO, "github.com/danielgtaylor/huma github.com/go-fuego/fuego goa.design/goa"),
        (GO, "github.com/go-martini/martini github.com/gogf/gf github.com/zeromicro/go-zero/rest"),
        (GO, "github.com/cloudwego/hertz github.com/gobuffalo/buffalo github.com/revel/revel"),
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
MESSAGING = tuple(
    Framework(package, languages, (package,), (), hides="event")
    for languages, packages in (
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
    for package in packages.split()
)
