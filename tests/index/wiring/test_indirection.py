"""Routes, senders and settings that are reached through a wrapper, a key or generated code."""

from tests.index.wiring.checks import check, wiring


def test_grpc_joins_a_stub_to_the_method_that_serves_it():
    tree = """
        #- shop.proto
        package shop;
        service Basket {
          rpc Update(Items) returns (Items) {}
          rpc Elsewhere(Items) returns (Items) {}
        }
        #- server.py
        import shop_pb2_grpc
        class Service(shop_pb2_grpc.BasketServicer):
            def Update(self, request, context): ...
        class Other:
            def Update(self): ...
        #- Cart.cs
        class Cart { void Add(BasketClient client) { client.UpdateAsync(1); }
          void Save(Store store) { store.UpdateAsync(1); } }
    """
    check(tree, "POST /shop.Basket/Update -> Service.Update\n  sends Cart.cs:1")


def test_a_gateway_serves_an_rpc_at_the_paths_of_its_option():
    tree = """
        #- shop.proto
        package shop;
        service Shelf {
          rpc Drop(Book) returns (Book) {
            // get: "/old"
            option (google.api.http) = {
              delete: "/v1/{book.name=books/*}"
              additional_bindings { post: "/v1/books/{id}:drop" }
            };
          }
        }
        #- server.py
        import shop_pb2_grpc
        class Service(shop_pb2_grpc.ShelfServicer):
            def Drop(self, request, context): ...
    """
    expected = """
        POST /shop.Shelf/Drop -> Service.Drop
        DELETE /v1/books/{name} -> Service.Drop
        POST /v1/books/{id}:drop -> Service.Drop
    """
    check(tree, expected)


def test_what_express_uses_at_a_path_is_a_route_if_it_answers():
    tree = """
        #- a.js
        const app = require("express")();
        const { createHandler } = require("graphql-http");
        function health(req, res) {}
        function audit(req, res, next) {}
        app.use("/graphql", createHandler({}));
        app.use("/health", health);
        app.use("/admin", audit);
    """
    check(tree, "ANY /graphql(/{*rest}) -> ?\nANY /health(/{*rest}) -> health")


def test_flask_takes_a_prefix_from_its_config_and_a_name_through_a_helper():
    tree = """
        #- configs/default.py
        class Default:
            AUTH_PREFIX = "/auth"
        #- a.py
        from flask import Blueprint, Flask, url_for
        from flask.views import MethodView
        class Login(MethodView):
            def get(self): ...
        def register(holder, path, view): holder.add_url_rule(path, view_func=view)
        app, auth = Flask(__name__), Blueprint("auth", __name__)
        register(auth, "/login", Login.as_view("login"))
        app.register_blueprint(auth, url_prefix=app.config["AUTH_PREFIX"])
        url_for("auth.login")
    """
    check(tree, "GET /auth/login -> Login.get\n  sends a.py:9")


def test_a_handler_of_its_own_shape_is_found_behind_its_adapter():
    tree = """
        #- a.go
        package a
        import ("context"; "net/http"; "example.com/rest")
        type Deps struct{}
        func Login(deps Deps) {}
        func Songs(ctx context.Context) rest.Repository { return nil }
        func adapt(handler func(Deps)) http.HandlerFunc {
            return func(w http.ResponseWriter, r *http.Request) { handler(Deps{}) }
        }
        func main() {
            http.HandleFunc("POST /login", adapt(Login))
            http.HandleFunc("GET /songs", rest.GetAll(Songs))
        }
    """
    handlers = [wire.having("handles")[0] for wire in wiring(tree).wires]
    assert [(at.symbol.name, at.confirmed) for at in handlers] == [
        ("Login", True),
        ("Songs", False),
    ]


def test_senders_in_rails_tests_and_in_injected_angular_services():
    tree = """
        #- config/routes.rb
        Rails.application.routes.draw { get "/about" => "home#about" }
        #- spec/requests/about_spec.rb
        describe("about") { it("works") { get "/about" } }
        #- about.ts
        import { inject } from "@angular/core";
        import { HttpClient } from "@angular/common/http";
        class Urls { of(path: string) { return `/${path}`; } }
        class About { http = inject(HttpClient); urls = inject(Urls);
          load() { return this.http.get(this.urls.of("about")); } }
    """
    check(tree, "GET /about -> ?\n  sends about.ts:5\n  sends spec/requests/about_spec.rb:1")


def test_sinatra_is_said_to_have_no_rules():
    [gap] = wiring('#- app.rb\nrequire "sinatra/base"\n').gaps
    assert gap.reason == "unknown framework"


def test_a_setting_whose_name_is_put_together():
    tree = """
        #- a.py
        import os
        TOOL = "JAVA"
        os.environ.get("%s_HOME" % TOOL)
        #- a.go
        package a
        import "github.com/kelseyhightower/envconfig"
        type Config struct {
            Port int `envconfig:"PORT"`
        }
        func load(c *Config) { envconfig.Process("shop", c) }
    """
    check(tree, "JAVA_HOME\n  reads a.py:3\nSHOP_PORT\n  declares a.go:4", "setting")
