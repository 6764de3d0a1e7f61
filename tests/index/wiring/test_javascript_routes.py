"""Routes of Express, Koa, Hono, Fastify and NestJS."""

from tests.index.wiring.checks import check


def test_express():
    check(
        r"""
        #- app.js
        const express = require("express");
        const app = express();
        function open(app) { app.get(/^\/v(\d+)$/, function version() {}); }
        open(app);
        app.use(session);
        app.use("/api/users", admin);
        const mounts = [
          { path: "/api/users", router: require("./users") },
          { path: "/api/tags", router: require("./tags") },
        ];
        mounts.forEach((mount) => app.use(mount.path, mount.router));
        app.use((error, req, res, next) => {});
        app.get("env");
        #- users.js
        const router = require("express").Router();
        const save = caught(async (req, res) => {});
        function show(req) {}
        router.route("/:id").all(load).get(show).put(owner(), save);
        module.exports = router;
        #- tags.js
        const { Router } = require("express");
        module.exports = Router().get("/", function tags(req) { req.db.get("/key", () => {}); });
        """,
        """
        GET /v{} -> open.version
        GET /api/users/{id} -> show [session, admin, load]
        PUT /api/users/{id} -> save [session, admin, load, owner, caught]
        GET /api/tags -> tags [session]
        """,
    )


def test_koa():
    check(
        """
        #- app.js
        import Koa from "koa";
        import Router from "@koa/router";
        function show() {}
        const api = new Router({ prefix: "/api" }), users = new Router();
        users.prefix("/users");
        users.get("user", "/:id", show).del("/:id", admin, show);
        api.use("/v1", signedIn, users.routes());
        new Koa().use(logger()).use(api.routes());
        """,
        """
        GET /api/v1/users/{id} -> show [logger, signedIn]
        DELETE /api/v1/users/{id} -> show [logger, signedIn, admin]
        """,
    )


def test_koa_mounts_an_application_whose_paths_have_no_slash():
    check(
        """
        #- app.js
        import Koa from "koa";
        import mount from "koa-mount";
        import Router from "koa-router";
        function create(ctx) {}
        const app = new Koa(), api = new Koa(), all = new Router(), notes = new Router();
        notes.post("notes.create", signedIn(), create);
        all.use("/", notes.routes());
        api.use(all.routes());
        app.use(mount("/api", api));
        app.use(late);
        """,
        "POST /api/notes.create -> create [signedIn]",
    )


def test_hono():
    check(
        """
        #- app.ts
        import { Hono } from "hono";
        function read(c) {}
        function write(c) {}
        const books = new Hono().get("/:id{[0-9]+}", read).put(valid("json"), write);
        const app = new Hono().basePath("/api");
        app.use("/books", onlyTheList);
        app.use("/books/*", signedIn);
        app.route("/books", books);
        app.on(["PUT", "POST"], "/cache", write);
        """,
        """
        GET /api/books/{id} -> read [signedIn]
        PUT /api/books/{id} -> write [signedIn, valid]
        PUT /api/cache -> write
        POST /api/cache -> write
        """,
    )


def test_fastify():
    check(
        """
        #- app.js
        import Fastify from "fastify";
        import fp from "fastify-plugin";
        import autoload from "@fastify/autoload";
        import users from "./users.js";
        const app = Fastify();
        app.register(fp(async (shared) => { shared.addHook("onRequest", session); }));
        app.register(users, { prefix: "/users" });
        app.register(autoload, { dir: join(__dirname, "routes"), options: { prefix: "/api" } });
        #- users.js
        function save() {}
        export default async function (server) {
          server.addHook("preHandler", admin);
          server.route({ method: ["PUT"], url: "/:id", preValidation: [valid], handler: save });
        }
        #- routes/tags/index.js
        function tags() {}
        export default async (fastify) => { fastify.get("/", { schema: {} }, tags); };
        #- client.js
        export const load = (client) => client.get("/users", { timeout: 1 });
        """,
        """
        PUT /users/{id} -> save [session, admin, valid]
        GET /api/tags -> tags [session]
        """,
    )


def test_nestjs():
    check(
        """
        #- src/main.ts
        import { NestFactory, RouterModule, APP_GUARD } from "@nestjs/core";
        import { MiddlewareConsumer, Module, RequestMethod } from "@nestjs/common";
        import { Cats } from "./cats";
        @Module({ controllers: [Cats] })
        class Pets {}
        @Module({
          imports: [RouterModule.register([{ path: "pets", module: Pets }])],
          providers: [{ provide: APP_GUARD, useClass: Throttle }],
        })
        class App {
          configure(consumer: MiddlewareConsumer) {
            consumer.apply(Log).exclude({ path: "pets/cats/:id", method: RequestMethod.PUT }).forRoutes(Cats);
          }
        }
        const app = await NestFactory.create(App);
        app.setGlobalPrefix("api", { exclude: ["pets/cats/health"] });
        app.enableVersioning({ defaultVersion: "1" });
        #- src/cats.ts
        import { Controller, Get, Put, UseGuards, Version, VERSION_NEUTRAL } from "@nestjs/common";
        @Controller("cats")
        @UseGuards(SignedIn)
        export class Cats {
          @Get("health") @Version(VERSION_NEUTRAL)
          health() {}
          @Put(":id") @UseGuards(Owner)
          save() {}
        }
        """,
        """
        GET /pets/cats/health -> Cats.health [Log, Throttle, SignedIn]
        PUT /api/v1/pets/cats/{id} -> Cats.save [Throttle, SignedIn, Owner]
        """,
    )


def test_express_verbs_from_data_and_all_as_middleware():
    check(
        """
        #- app.js
        const app = require("express")();
        function list(req, res) {}
        function save(req, res) {}
        function check(req, res, next) { next(); }
        app.all("/api/*", check);
        const routes = [
          { method: "get", path: "/api/a", run: list },
          { method: "post", path: "/b", run: save },
        ];
        routes.forEach((route) => app[route.method](route.path, route.run));
        """,
        """
        GET /api/a -> list [check]
        POST /b -> save
        """,
    )


def test_express_mounts_a_file_of_a_loaded_folder():
    check(
        """
        #- server/app.js
        const app = require("express")();
        const all = require("require-dir")(path.join(ROOT, "/controllers"));
        app.use("/users", all.users);
        #- server/controllers/users.js
        const router = require("express").Router();
        function list(req, res) {}
        router.get("/", list);
        module.exports = router;
        """,
        "GET /users -> list",
    )


def test_fastify_plugins_are_followed_where_register_is_a_common_word(monkeypatch):
    monkeypatch.setattr("outrider.index.wiring.sites._FEW_FILES", 0)
    check(
        """
        #- app.js
        require("fastify")().register(require("./api"), { prefix: "/api" });
        #- api.js
        module.exports = async (app) => { app.register(require("./teams"), { prefix: "/teams" }); };
        #- teams.js
        function merge() {}
        module.exports = async (app) => { app.route({ method: "PUT", url: "/a::b", handler: merge }); };
        """,
        "PUT /api/teams/a:b -> merge",
    )


def test_the_options_of_fastifys_autoload():
    check(
        """
        #- app.js
        import Fastify from "fastify";
        import autoload from "@fastify/autoload";
        Fastify().register(autoload, { dir: join(__dirname, "routes"), ignorePattern: /^old$/ });
        #- routes/a/own.js
        export const autoPrefix = "/own";
        export default async function own(app) { app.get("/x", () => {}); }
        #- routes/b/set.js
        export const autoConfig = { prefix: "/v1" };
        export default async function set(app) { app.get("/x", () => {}); }
        #- routes/c/plain.js
        function plain() {}
        export default { method: "GET", url: "/x", handler: plain };
        #- routes/old/gone.js
        export default { method: "GET", url: "/x", handler() {} };
        """,
        """
        GET /own/x -> own
        GET /v1/b/x -> set
        GET /c/x -> plain
        """,
    )


def test_honos_factory_mounts_and_document():
    check(
        """
        #- app.ts
        import { createFactory } from "hono/factory";
        import { OpenAPIHono } from "@hono/zod-openapi";
        function auth(c, next) {}
        function list(c) {}
        function other(request) {}
        const handlers = createFactory().createHandlers(auth, list);
        const app = new OpenAPIHono();
        app.get("/items", ...handlers);
        app.mount("/other", other);
        app.doc("/openapi", {});
        """,
        """
        GET /items -> list [auth]
        ANY /other/{*} -> other
        GET /openapi -> ?
        """,
    )


def test_nestjs_decorators_of_the_projects_own():
    check(
        """
        #- main.ts
        import { NestFactory } from "@nestjs/core";
        import { Controller, Post, RequestMapping, applyDecorators } from "@nestjs/common";
        (await NestFactory.create(App)).useGlobalGuards(Throttle);
        function Admin(path) { return applyDecorators(Controller(`admin/${path}`)); }
        const Action = (path) => Post(path);
        @Admin("users")
        class Users {
          @Action("ban") ban() {}
          @RequestMapping({ path: ":id", method: RequestMethod.PUT }) save() {}
        }
        """,
        """
        POST /admin/users/ban -> Users.ban [Throttle]
        PUT /admin/users/{id} -> Users.save [Throttle]
        """,
    )


def test_a_base_class_makes_a_router_for_each_subclass():
    check(
        """
        #- base.ts
        import { Router } from "express";
        type Options = { method: "get" | "post"; path: string; handler: Function };
        export class Controller {
          app: Router;
          constructor() { this.app = Router(); this.app.use(auth); }
          route(given: Options) { this.app[given.method](given.path, given.handler.bind(this)); }
          get(path, handler) { this.route({ method: "get", path, handler }); }
          use(path, router) { this.app.use(path, router); }
          get router() { return this.app; }
        }
        #- app.ts
        import express from "express";
        import { Controller } from "./base";
        class Tags extends Controller {
          init() { this.route({ method: "post", path: "/", handler: this.add }); }
          more() { this.get("/all", this.all); }
          add(req, res) {}
          all(req, res) {}
        }
        class Users extends Controller {
          init() { this.app.get("/me", this.me); this.use("/tags", new Tags().router); }
          me(req, res) {}
        }
        class Unused extends Controller {
          init() { this.app.get("/lost", this.lost); }
          lost(req, res) {}
        }
        class Api extends Controller { init() { this.use("/users", new Users().router); } }
        express().use("/api", new Api().router);
        """,
        """
        GET /api/users/me -> Users.me [auth]
        POST /api/users/tags -> Tags.add [auth]
        GET /api/users/tags/all -> Tags.all [auth]
        GET …/lost -> Unused.lost [auth]
        """,
    )
