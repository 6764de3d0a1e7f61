"""Screens of the routers that run in a browser."""

from outrider.index.wiring.choosing import RouteTable
from tests.index.wiring.checks import check, wiring

VUE = """
    #- package.json
    { "dependencies": { "vue-router": "4" } }
    #- router.js
    import { createRouter, createWebHistory } from "vue-router";
    import users from "./users";
    createRouter({ history: createWebHistory("/app/"), routes: [users] }).beforeEach(signedIn);
    #- users.js
    import Shell from "./Shell.vue";
    export default {
      path: "/users",
      component: Shell,
      redirect: "/users/1",
      children: [{ path: ":id", beforeEnter: admin, component: () => import("./User.vue") }],
    };
    #- Shell.vue
    <template><router-view /></template>
    #- User.vue
    <template><p /></template>
    """


def test_vue_router():
    check(VUE, "SCREEN /app/users/{id} -> User [signedIn, Shell, admin]")


def test_a_link_reaches_a_screen_and_a_request_does_not():
    table = RouteTable(wiring(VUE).wires)
    reached = [len(table.reached("/app/users/1", method)[0]) for method in ("SCREEN", "GET", "")]
    assert reached == [1, 0, 0]


def test_react_router():
    check(
        """
        #- package.json
        { "dependencies": { "react-router-dom": "6" } }
        #- app.tsx
        import { Route, Routes, createBrowserRouter } from "react-router-dom";
        function Private() {}
        function Failed() {}
        function User() {}
        function owned(page) {}
        function Admin() {
          return <Routes>
            <Route path="users">
              <Route path=":id" errorElement={<Failed />} element={owned(<User />)} />
            </Route>
          </Routes>;
        }
        const routes: { path: string; element?: unknown }[] = [
          { path: "/", loader: session, children: [{ index: true, lazy: () => import("./home") }] },
          { path: "admin/*", element: <Private><Admin /></Private> },
        ];
        createBrowserRouter(routes);
        #- home.jsx
        export function Component() {}
        """,
        """
        SCREEN / -> Component [session]
        SCREEN /admin/{*} -> Admin [Private]
        SCREEN /admin/users/{id} -> User [Private, Admin, owned]
        """,
    )


def test_tanstack_router():
    check(
        """
        #- package.json
        { "dependencies": { "@tanstack/react-router": "1" } }
        #- routes.tsx
        import { createFileRoute, createRootRoute, createRoute } from "@tanstack/react-router";
        function Root() {}
        function Post() {}
        const root = createRootRoute({ component: Root });
        createFileRoute("/_auth")({ beforeLoad: signedIn });
        createFileRoute("/_auth/posts_/$id")({ component: Post });
        const docs = createRoute({ getParentRoute: () => root, path: "/docs" });
        createRoute({ getParentRoute: () => docs, path: "/$", component: Post });
        """,
        """
        SCREEN /posts/{id} -> Post [Root, signedIn]
        SCREEN /docs/{*} -> Post [Root]
        """,
    )
