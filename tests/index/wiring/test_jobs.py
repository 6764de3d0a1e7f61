from tests.index.wiring.checks import check, wiring


def notes(tree):
    return {w.name: end.note for w in wiring(tree, "job").wires for end in w.having("declares")}


def test_celery_and_its_beat():
    tree = """
        #- shop/tasks.py
        from celery import shared_task
        @shared_task
        def ship(): ...
        ship.delay()
        BEAT = {"nightly": {"task": "shop.tasks.ship", "schedule": 60}}
    """
    ends = "\n  handles shop/tasks.py:3\n  declares shop/tasks.py:5\n  sends shop/tasks.py:4"
    check(tree, "shop.tasks.ship" + ends, "job")
    assert notes(tree) == {"shop.tasks.ship": "on a schedule: 60"}


def test_sidekiq_and_its_schedule():
    tree = """
        #- a.rb
        module Shop
          class Ship
            include Sidekiq::Job
            def perform; end
          end
          Ship.set(queue: :low).perform_async
        end
        #- config/sidekiq.yml
        :scheduler:
          :schedule:
            nightly:
              cron: '0 <%= 1 %> * * *'
              class: Shop::Ship
    """
    ends = "\n  handles a.rb:4\n  declares config/sidekiq.yml:4\n  sends a.rb:6"
    check(tree, "Shop::Ship" + ends, "job")


def test_a_queue_of_bullmq():
    tree = """
        #- a.ts
        import { Queue, Worker } from 'bullmq';
        const mail = new Queue('mail');
        new Worker('mail', async job => {});
        mail.add('welcome', {});
        new Set().add('mail');
    """
    check(tree, "mail\n  handles a.ts:3\n  declares a.ts:2\n  sends a.ts:4", "job")


def test_a_channel_of_go():
    tree = """
        #- a.go
        package a
        type Job struct{}
        func work(jobs <-chan Job) {
            for range jobs {}
        }
        func push(jobs chan Job) { jobs <- Job{} }
    """
    check(tree, "chan Job\n  handles a.go:3\n  sends a.go:6", "job")


def test_files_of_schedules():
    tree = """
        #- crontab
        MAILTO=ops
        # 0 0 * * * old
        */5 * * * * TOKEN=abc bin/sync > /dev/null
        #- .github/workflows/nightly.yml
        on:
          schedule:
            - cron: "0 3 * * *"
        #- deploy/cronjob.yaml
        spec: [broken
    """
    assert notes(tree) == {
        "bin/sync": "on a schedule: */5 * * * *",
        "nightly": "on a schedule: 0 3 * * *",
    }


def test_a_task_behind_the_projects_own_decorator():
    tree = """
        #- a.py
        from huey.contrib.djhuey import HUEY
        def task():
            def decorate(function):
                def inner(): function()
                return HUEY.task()(inner)
            return decorate
        @task()
        def ship(): ...
        ship()
    """
    check(tree, "a.ship\n  handles a.py:8\n  sends a.py:9", "job")
    assert not wiring(tree, "job").gaps


def test_schedules_of_asynq_and_of_hangfire_without_an_id():
    tree = """
        #- a.go
        package a
        import "github.com/hibiken/asynq"
        func a(s *asynq.Scheduler) { task := asynq.NewTask("mail", nil); s.Register("@daily", task) }
        #- B.cs
        using Hangfire;
        class B {
            void Sweep() {}
            void Start() { RecurringJob.AddOrUpdate<B>(b => b.Sweep(), "0 * * * *"); }
        }
    """
    assert notes(tree) == {"mail": "on a schedule: @daily", "B.Sweep": "on a schedule: 0 * * * *"}


def test_laravels_chains_and_queues_and_springs_quartz_bean():
    tree = r"""
        #- app/Jobs/Ship.php
        <?php namespace App\Jobs;
        use Illuminate\Support\Facades\{Bus, Queue};
        class Ship { function handle() {} }
        Bus::chain([new Ship()])->dispatch();
        Queue::later(60, new Ship());
        #- Sweep.java
        import org.springframework.scheduling.quartz.QuartzJobBean;
        class Sweep extends QuartzJobBean { void executeInternal() {} }
    """
    expected = """
        Ship
          handles app/Jobs/Ship.php:3
          sends app/Jobs/Ship.php:4
          sends app/Jobs/Ship.php:5
        Sweep
          handles Sweep.java:2
        """
    check(tree, expected, "job")


def test_a_job_that_is_looked_up_is_not_the_class_around_it():
    tree = """
        #- a.rb
        class Ship
          include Sidekiq::Job
          def perform; self.class.perform_async; end
          def self.start; self.perform_async; end
        end
        class Orders
          def retry(kind); JOBS[kind].perform_async; end
        end
    """
    check(tree, "Ship\n  handles a.rb:3\n  sends a.rb:3\n  sends a.rb:4", "job")


def test_timers_of_an_executor_and_of_fastapi():
    tree = """
        #- App.java
        class App {
            void sweep() {}
            void start() { pool.scheduleAtFixedRate(this::sweep, 0, 1, HOURS); }
        }
        #- tasks.py
        from fastapi_utils.tasks import repeat_every
        @repeat_every(seconds=60)
        def purge(): ...
    """
    assert notes(tree) == {"App.sweep": "on a schedule", "tasks.purge": "on a schedule: seconds=60"}


def test_quartz_jobs_that_are_registered_by_their_interfaces():
    tree = """
        #- App.cs
        using Quartz;
        interface IMail : IJob {}
        class Mail : IMail { public void Execute(IJobExecutionContext at) {} }
        class Jobs {
            void AddJob<T>(string name, string cron) {}
            void Start(IScheduler scheduler) {
                AddJob<IMail>(nameof(IMail), null);
                scheduler.TriggerJob(new JobKey(nameof(IMail)));
            }
        }
    """
    check(tree, "Mail\n  handles App.cs:3\n  declares App.cs:7\n  sends App.cs:8", "job")
    assert notes(tree) == {"Mail": "registered here with no schedule"}
    assert notes(tree.replace("null", '"0 0 * * * ?"')) == {"Mail": "on a schedule: 0 0 * * * ?"}


def test_a_servers_lasting_timers_and_classes_with_a_scheduled_base():
    tree = """
        #- server/clock.ts
        function sweep() {}
        setInterval(() => sweep(), 5000);
        #- server/stream.ts
        const beat = setInterval(() => {}, 10);
        clearInterval(beat);
        #- app/page.ts
        setInterval(() => {}, 10);
        #- server/purge.ts
        class Purge extends CronTask { perform() {} }
    """
    assert notes(tree) == {
        "sweep": "on a schedule: at an interval of 5000",
        "Purge": "on a schedule: a guess, from its base CronTask",
    }


def test_closures_that_one_function_schedules_are_told_apart():
    tree = """
        #- jobs.ts
        import schedule from "node-schedule";
        const logger = { info() {} };
        const mail = { flush() {} };
        function start(all) {
            all.push({ id: "backup", job: schedule.scheduleJob("1 * * * *", () => {}) });
            schedule.scheduleJob("report", "2 * * * *", () => {});
            schedule.scheduleJob("3 * * * *", () => { logger.info(); mail.flush(); });
            schedule.scheduleJob("4 * * * *", () => {});
        }
        function alone() { schedule.scheduleJob("5 * * * *", () => mail.flush()); }
        #- clock.py
        from apscheduler.schedulers.background import BackgroundScheduler
        def prune(days): ...
        def start():
            clock = BackgroundScheduler()
            clock.add_job(lambda: prune(1), id="daily")
            clock.add_job(lambda: prune(7))
    """
    found = notes(tree)
    assert {"daily", "prune"} < set(found)
    assert {name: note[15:] for name, note in found.items() if "*" in note} == {
        "backup": "1 * * * *",
        "report": "2 * * * *",
        "mail.flush": "3 * * * *",
        "start at line 8": "4 * * * *",
        "alone": "5 * * * *",
    }


def test_a_decorator_that_is_named_for_jobs_and_given_a_time_is_a_guess():
    tree = """
        #- shop/jobs.py
        @nightly_job(interval=60)
        class Tidy:
            def run(self): ...
        @retry(interval=5)
        def fetch(): ...
        @nightly_job(interval=None)
        def manual(): ...
    """
    check(tree, "shop.jobs.Tidy\n  handles shop/jobs.py:3?\n  declares shop/jobs.py:1?", "job")
    assert notes(tree) == {
        "shop.jobs.Tidy": "on a schedule: a guess, from @nightly_job(interval=60)"
    }


def test_closures_are_told_apart_in_other_languages_too():
    tree = r"""
        #- a.go
        package a
        import "github.com/robfig/cron/v3"
        func purge() {}
        func mail() {}
        func Start() {
            c := cron.New()
            c.AddFunc("@daily", func() { purge() })
            c.AddFunc("@hourly", func() { mail() })
        }
        #- K.php
        <?php
        use Illuminate\Console\Scheduling\Schedule;
        function purgeOld() {} function mailAll() {}
        class K { function schedule(Schedule $schedule) {
          $schedule->call(function () { purgeOld(); })->daily();
          $schedule->call(function () { mailAll(); })->hourly();
        } }
        #- J.java
        class J { void sweep() {} void ping() {}
         void start(java.util.concurrent.ScheduledExecutorService e) {
          e.scheduleAtFixedRate(() -> { sweep(); }, 0, 1, null);
          e.scheduleAtFixedRate(() -> { ping(); }, 0, 1, null);
         } }
    """
    assert set(notes(tree)) == {"purge", "mail", "purgeOld", "mailAll", "sweep", "ping"}
