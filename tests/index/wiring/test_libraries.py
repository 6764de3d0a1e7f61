"""Each smaller library, used as its own documentation shows."""

import pytest

from outrider.index.wiring import labels
from tests.index.wiring.checks import check, snapshot_of

SERVER = """
        #- app.py
        from flask import Flask
        app = Flask(__name__)
        @app.post("/api/orders")
        def order(): ...
"""


def test_clients_of_the_jvm_and_rust():
    tree = """
        #- A.java
        import org.springframework.web.client.RestTemplate;
        import org.springframework.web.reactive.function.client.WebClient;
        class A { RestTemplate rest; WebClient web;
          void a() { rest.postForObject("http://shop/api/orders", 1, String.class); }
          void b() { web.post().uri("/api/orders").retrieve(); } }
        #- B.java
        import okhttp3.Request;
        class B { void a() { new Request.Builder().url("http://shop/api/orders").post(b); } }
        #- C.java
        import retrofit2.http.POST;
        interface C { @POST("api/orders") void order(); }
        #- D.kt
        import io.ktor.client.*
        import io.ktor.client.request.*
        suspend fun order(client: HttpClient) { client.post("http://shop/api/orders") }
        #- e.rs
        async fn order() {
            let client = reqwest::Client::new();
            client.post("http://shop/api/orders").send().await;
        }
    """
    senders = ("A.java:4", "A.java:5", "B.java:2", "C.java:2", "D.kt:3", "e.rs:3")
    check(SERVER + tree, "POST /api/orders -> order" + "".join(f"\n  sends {s}" for s in senders))


def test_a_label_in_resx_and_a_stimulus_action():
    tree = """
        #- Resources/Texts.resx
        <root><data name="PlaceOrder" xml:space="preserve">
          <value>Buy now</value>
        </data></root>
        #- Views/Cart.cshtml
        <button data-action="click->cart#buy">@Localizer["PlaceOrder"]</button>
        #- controllers/cart_controller.js
        export default class extends Controller {
          buy() { fetch("/api/orders", { method: "POST" }) }
        }
    """
    with snapshot_of(SERVER + tree) as snapshot:
        [control] = labels.controls(snapshot, "Buy now")
    assert [request.wire.name for request in control.requests] == ["POST /api/orders"]


def test_liquibase_declares_tables():
    tree = """
        #- liquibase/1.xml
        <createTable tableName="votes"><column name="id"/></createTable>
        #- db/changelog/2.yaml
        - addColumn:
            tableName: votes
    """
    check(tree, "votes\n  declares db/changelog/2.yaml:2\n  declares liquibase/1.xml:1", "table")


JOBS = {
    "Quartz": (
        """
        #- A.java
        import org.quartz.Job;
        import static org.quartz.JobBuilder.newJob;
        class Mail implements Job { public void execute(Object context) {} }
        class A { void a() { newJob(Mail.class).build(); } }
        """,
        "Mail\n  handles A.java:3\n  declares A.java:4",
    ),
    "Quartz.NET": (
        """
        #- A.cs
        using Quartz;
        class Mail : IJob { public Task Execute(IJobExecutionContext context) {} }
        class A { void B(IServiceCollectionQuartzConfigurator q) { q.AddJob<Mail>(o => o); } }
        """,
        "Mail\n  handles A.cs:2\n  declares A.cs:3",
    ),
    "WorkManager": (
        """
        #- A.kt
        import androidx.work.CoroutineWorker
        import androidx.work.OneTimeWorkRequestBuilder
        class Sync(c: Context, p: WorkerParameters) : CoroutineWorker(c, p) {
            override suspend fun doWork(): Result { return Result.success() }
        }
        fun start() { OneTimeWorkRequestBuilder<Sync>().build() }
        """,
        "Sync\n  handles A.kt:4\n  sends A.kt:6",
    ),
    "Huey": (
        """
        #- a.py
        from huey import RedisHuey
        huey = RedisHuey()
        @huey.task()
        def mail(): ...
        mail.schedule(delay=60)
        """,
        "a.mail\n  handles a.py:4\n  sends a.py:5",
    ),
    "Agenda": (
        """
        #- a.js
        const Agenda = require("agenda");
        const agenda = new Agenda({});
        agenda.define("send mail", async (job) => {});
        agenda.every("3 minutes", "send mail");
        agenda.schedule("in 20 minutes", "send mail");
        agenda.now("send mail");
        """,
        "send mail\n  handles a.js:3\n  declares a.js:4\n  sends a.js:5\n  sends a.js:6",
    ),
    "gocron": (
        """
        #- a.go
        package a
        import "github.com/go-co-op/gocron/v2"
        func mail() {}
        func main() { s, _ := gocron.NewScheduler(); s.NewJob(nil, gocron.NewTask(mail)) }
        """,
        "mail\n  handles a.go:3\n  declares a.go:4",
    ),
    "GoodJob": (
        """
        #- app/jobs/mail_job.rb
        class MailJob < ActiveJob::Base
          def perform; end
        end
        #- config/initializers/good_job.rb
        Rails.application.configure do
          config.good_job.cron = { mail: { cron: "*/15 * * * *", class: "MailJob" } }
        end
        """,
        "MailJob\n  handles app/jobs/mail_job.rb:2\n  declares config/initializers/good_job.rb:2",
    ),
    "Vercel and systemd": (
        """
        #- vercel.json
        {"crons": [{"path": "/api/mail", "schedule": "0 5 * * *"}]}
        #- backup.timer
        [Timer]
        OnCalendar=daily
        """,
        "/api/mail\n  declares vercel.json:1\nbackup\n  declares backup.timer:2",
    ),
}
EVENTS = {
    "Stimulus": (
        """
        #- a.js
        el.dispatchEvent(new CustomEvent("cart:changed"));
        #- a.html
        <p data-action="cart:changed->total#update"></p>
        """,
        "cart:changed\n  handles a.html:1\n  sends a.js:1",
    ),
    "EventBus": (
        """
        #- A.java
        import org.greenrobot.eventbus.EventBus;
        import org.greenrobot.eventbus.Subscribe;
        class Paid {}
        class A { @Subscribe public void on(Paid event) {}
          void pay() { EventBus.getDefault().post(new Paid()); } }
        """,
        "Paid\n  handles A.java:4\n  sends A.java:5",
    ),
    "MassTransit": (
        """
        #- A.cs
        using MassTransit;
        record Paid(int Id);
        class Mail : IConsumer<Paid> { public async Task Consume(ConsumeContext<Paid> context) {} }
        class A { async Task Pay(IPublishEndpoint bus) { await bus.Publish(new Paid(1)); } }
        """,
        "Paid\n  handles A.cs:3\n  sends A.cs:4",
    ),
    "Messenger": (
        r"""
        #- a.php
        <?php
        use Symfony\Component\Messenger\Attribute\AsMessageHandler;
        use Symfony\Component\Messenger\MessageBusInterface;
        class Paid {}
        #[AsMessageHandler]
        class Mail { public function __invoke(Paid $message) {} }
        class A { function pay(MessageBusInterface $bus) { $bus->dispatch(new Paid()); } }
        """,
        "Paid\n  handles a.php:6\n  sends a.php:7",
    ),
}


@pytest.mark.parametrize("library", JOBS)
def test_jobs(library):
    check(*JOBS[library], "job")


@pytest.mark.parametrize("library", EVENTS)
def test_events(library):
    check(*EVENTS[library], "event")
