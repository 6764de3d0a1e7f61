"""The less common forms that the libraries of JavaScript and Python accept.

Each line that is an end says so in its comment: the role, and then the wire.
"""

import re
import textwrap

import pytest

from outrider.index.wiring import queries
from tests.index.wiring.checks import snapshot_of

TABLES = {
    "drizzle.ts": """
        import { pgTableCreator } from "drizzle-orm/pg-core";
        const createTable = pgTableCreator((name) => `shop_${name}`);
        const notes = createTable("note", {});  // declares shop_note
        db.select().from(other).crossJoin(notes);  // reads shop_note
    """,
    "typeorm.ts": """
        import { EntitySchema } from "typeorm";
        const Cat = new EntitySchema({ name: "Cat", tableName: "cats" });  // declares cats
        source.getRepository(Cat).clear();  // writes cats
    """,
    "sequelize.js": """
        const { Sequelize } = require("sequelize");
        const sequelize = new Sequelize("", { define: { freezeTableName: true } });
        const Post = sequelize.define("post", {});  // declares post
        sequelize.define("tag", {}, { freezeTableName: false });  // declares tags
        Post.aggregate("views", "sum");  // reads post
        queryInterface.bulkInsert("post", []);  // writes post
    """,
    "mongoose.js": """
        const mongoose = require("mongoose");
        const Data = mongoose.model("Data", schema);  // declares datas
        mongoose.model("Status", schema);  // declares status
        mongoose.model("Category", schema);  // declares categories
        mongoose.model("Log2", schema);  // declares log2
        Data.insertOne({});  // writes datas
    """,
    "knex.js": """
        const knex = require("knex")({ client: "pg" });
        knex({ u: "users" })  // reads users
          .leftJoin("tags as t", "t.id", "u.tag");  // reads tags
        knex.batchInsert("logs", rows);  // writes logs
    """,
    "alchemy.py": """
        from sqlalchemy import Table, func, select
        from sqlalchemy.dialects.postgresql import insert as pg_insert
        class Thing(Base):  # declares things
            __table__ = Table("things", Base.metadata)  # declares things
        pg_insert(Thing)  # writes things
        select(func.count(Thing.id))  # reads things
    """,
    "shop/models.py": """
        from django.db import models
        class Item(models.Model): ...  # declares shop_item
        class Info(models.Model):  # declares shop_info
            item = models.OneToOneField(Item)
        item = Item.objects.alast()  # reads shop_item
        item.info.save()  # writes shop_info
    """,
}
JOBS = {
    "queues.js": """
        import Agenda from "agenda";
        import PgBoss from "pg-boss";
        import { FlowProducer } from "bullmq";
        function mail() {}  // handles mail
        new Agenda().define("mail", mail, { priority: 1 });
        new Agenda().create("mail");  // sends mail
        new PgBoss().send({ name: "bill" });  // sends bill
        new PgBoss().sendAfter("bill", {}, {}, 5);  // sends bill
        new FlowProducer().add({ children: [{ queueName: "paint" }] });  // sends paint
    """,
    "work.py": """
        from celery import Task, shared_task
        from rq import Queue
        def ship(): ...  # handles work.ship
        Queue().enqueue("work.ship")  # sends work.ship
        class Sweep(Task):
            name = "sweep"
            def run(self): ...  # handles work.Sweep
        beat = {"nightly": dict(task="sweep", schedule=30)}  # declares work.Sweep
        @shared_task
        def bill(): ...  # handles work.bill
        bill.starmap([])  # sends work.bill
    """,
    "timers.py": """
        from flask_apscheduler import APScheduler
        def tick(): ...  # handles timers.tick
        APScheduler().add_job("id", tick)  # declares timers.tick
    """,
}
EVENTS = {
    "events.ts": """
        import { ipcMain } from "electron";
        import { ClientProxy, MessagePattern } from "@nestjs/microservices";
        ipcMain.on("ping", (event) => {  // handles ping
          event.reply("pong");  // sends pong
        });
        class Sums {
          @MessagePattern({ cmd: "sum" }) sum() {}  // handles sum
          ask(client: ClientProxy) { client.send({ cmd: "sum" }, 1); }  // sends sum
        }
        window.dispatchEvent(new Event("cart-changed"));  // sends cart-changed
        window.dispatchEvent(new Event("resize"));
    """,
    "events.py": """
        import socketio
        from blinker import signal
        from django.db.models.signals import post_save
        class Chat(socketio.Namespace):
            def on_said(self): ...  # handles said
        socketio.Server().call("said")  # sends said
        started = signal("ready")
        @started.connect
        def warm(): ...  # handles started
        signal("ready").send()  # sends started
        def audit(): ...  # handles post_save of Order
        post_save.connect(audit, sender="shop.Order")
    """,
}
REQUESTS = {
    "client.ts": """
        import axios from "axios";
        import wretch from "wretch";
        import { ofetch } from "ofetch";
        import { HttpClient } from "@angular/common/http";
        const app = require("express")();
        app.post("/api/a", save);  // declares POST /api/a
        axios.postForm("/api/a");  // sends POST /api/a
        fetch(new Request("/api/a", { method: "POST" }));  // sends POST /api/a
        fetch(new URL("/api/a", location.origin), { method: "POST" });  // sends POST /api/a
        wretch("/api/a").post({});  // sends POST /api/a
        wretch("/api/a").url("/other").post({});
        $fetch.raw("/api/a", { method: "POST" });  // sends POST /api/a
        const api = ofetch.create({ baseURL: "/api" });
        api("/a", { method: "POST" });  // sends POST /api/a
        const send = (http: HttpClient) => http.request("POST", "/api/a");  // sends POST /api/a
    """,
}
KINDS = {"table": TABLES, "job": JOBS, "event": EVENTS, "route": REQUESTS}


@pytest.mark.parametrize(("kind", "path"), [(k, path) for k in KINDS for path in KINDS[k]])
def test_finds_the_marked_ends_and_no_others(kind, path):
    source = textwrap.dedent(KINDS[kind][path]).strip()
    marks = (re.search(r"  (?:#|//) (\w+) (.+)", line) for line in source.splitlines())
    wanted = {(line, *mark.groups()) for line, mark in enumerate(marks, 1) if mark}
    with snapshot_of(f"#- {path}\n{source}\n") as snapshot:
        wires = queries.wires(snapshot, kind)
    assert {(end.line, end.role, wire.name) for wire in wires for end in wire.ends} == wanted
