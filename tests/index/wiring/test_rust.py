from tests.index.wiring.checks import check, wiring


def test_axum():
    check(
        """
        #- Cargo.toml
        [package]
        name = "shop"
        #- src/main.rs
        use axum::{middleware, routing::get, Router};
        mod users;
        async fn health() {}
        fn app() -> Router {
            Router::new()
                .nest("/api", users::router())
                .layer(middleware::from_fn(auth))
                .route("/health", get(health))
        }
        #- src/users.rs
        use axum::routing::get;
        async fn show() {}
        async fn remove() {}
        pub fn router() -> axum::Router {
            axum::Router::new().route("/users/:id", get(show).delete(remove))
        }
        """,
        """
        GET /api/users/{id} -> show [auth]
        DELETE /api/users/{id} -> remove [auth]
        GET /health -> health
        """,
    )


def test_actix():
    check(
        """
        #- src/main.rs
        use actix_web::{get, web, App};
        #[get("/users/{id}")]
        async fn show() {}
        async fn add() {}
        fn config(cfg: &mut web::ServiceConfig) {
            cfg.service(web::resource("/tags").route(web::post().to(add)));
        }
        fn main() {
            App::new()
                .service(web::scope("/api").wrap(auth).service(show).configure(config))
                .route("/x", web::put().to(add));
        }
        """,
        """
        GET /api/users/{id} -> show [auth]
        POST /api/tags -> add [auth]
        PUT /x -> add
        """,
    )


def test_a_chain_may_be_long():
    routes = "".join(f'.route("/{number}", get(show))' for number in range(150))
    found = wiring(
        {
            "Cargo.toml": '[package]\nname = "shop"',
            "src/lib.rs": "mod many; fn app() { many::all().layer(auth); }\nuse axum::Router;",
            "src/many.rs": f"use axum::{{routing::get, Router}};\nfn show() {{}}\npub fn all() -> Router {{ Router::new(){routes} }}",
        }
    )
    assert [(wire.name, wire.guards[0].name) for wire in found.wires] == [
        (f"GET /{number}", "auth") for number in range(150)
    ]


def test_services_of_libraries_are_routes_and_those_of_tests_are_not():
    check(
        """
        #- src/main.rs
        use actix_web::{web, App};
        fn main() {
            App::new()
                .service(web::scope("/a").service(web::redirect("/old", "/new")))
                .service(actix_files::Files::new("/static", "."));
        }
        #[cfg(test)]
        mod tests {
            use super::*;
            fn ok() { App::new().route("/test", web::get().to(ok)); }
        }
        #- src/other.rs
        use axum::{routing::get, Router};
        fn show() {}
        fn app() {
            Router::new()
                .nest_service("/assets", ServeDir::new("."))
                .route_service("/icon", ServeFile::new("i"))
                .nest_service("/in", Router::new().route("/x", get(show)));
        }
        """,
        """
        ANY /a/old -> ?
        GET /static/{*rest} -> ?
        ANY /assets/{*rest} -> ?
        ANY /icon -> ?
        GET /in/x -> show
        """,
    )


def test_utoipas_attribute_is_found_among_many_files_that_say_path():
    found = wiring(
        {
            "Cargo.toml": '[package]\nname = "shop"',
            "src/lib.rs": "use utoipa_axum::{router::OpenApiRouter, routes};\nmod one;\n"
            "fn app() { OpenApiRouter::new().routes(routes!(one::show)); }",
            "src/one.rs": '#[utoipa::path(get, path = "/one")]\npub fn show() {}',
            **{f"src/f{number}.rs": "// path" for number in range(41)},
        }
    )
    assert [wire.name for wire in found.wires] == ["GET /one"]
