"""Routes that Next.js, SvelteKit and Nuxt name by the paths of files."""

from tests.index.wiring.checks import check


def test_next_js():
    check(
        """
        #- web/next.config.js
        const moved = [{ source: "/v1/:path*", destination: "/api/items/:path*" }];
        module.exports = withPlugin({
          async rewrites() { return { afterFiles: moved }; },
          redirects: async () => [{ source: "/old/:id", destination: "/" }],
        });
        #- web/middleware.ts
        export function middleware() {}
        export const config = { matcher: ["/((?!api|old).*)", "/api/test/:path*"] };
        #- web/app/layout.tsx
        export default function Root() {}
        #- web/app/(shop)/cart/[[...step]]/page.tsx
        export default function Cart() {}
        #- web/app/(shop)/feed/@modal/(..)photo/[id]/page.tsx
        export default function Photo() {}
        #- web/app/_parts/page.tsx
        export default function Private() {}
        #- web/app/api/items/[id]/route.ts
        function save() {}
        export const PUT = withAuth(save);
        export { save as POST };
        #- web/app/api/test/route.ts
        export async function GET() {}
        #- web/pages/api/auth/[...all].ts
        export default function auth() {}
        #- web/pages/blog/index.tsx
        export function getServerSideProps() {}
        export default function Blog() {}
        #- other/app/page.tsx
        export default function NotNext() {}
        """,
        """
        GET /cart(/{*step}) -> Cart [middleware, Root]
        GET /photo/{id} -> Photo [middleware, Root]
        PUT /api/items/{id} -> save [withAuth]
        POST /api/items/{id} -> save
        PUT /v1/{id} -> save [middleware, withAuth]
        POST /v1/{id} -> save [middleware]
        GET /api/test -> GET [middleware]
        ANY /api/auth/{*all} -> auth
        GET /blog -> Blog [middleware, getServerSideProps]
        ANY /old/{id} -> ?
        """,
    )


def test_sveltekit():
    check(
        """
        #- svelte.config.js
        export default { kit: { paths: { base: "/shop" } } };
        #- src/hooks.server.js
        function session() {}
        function locale() {}
        export const handle = sequence(session, locale);
        #- src/routes/(app)/+layout.server.js
        export function load() {}
        #- src/routes/(app)/[[lang]]/cart/+page.svelte
        <p>Cart</p>
        #- src/routes/(app)/[[lang]]/cart/+page.server.js
        export const actions = { async clear() {} };
        #- src/routes/(app)/bare/+page@.svelte
        <p>Bare</p>
        #- src/routes/(app)/files/[id=int]/[...path]/+server.js
        export function GET() {}
        """,
        """
        GET /shop(/{lang})/cart -> src/routes/(app)/[[lang]]/cart/+page.svelte:1 [session, locale, load]
        POST /shop(/{lang})/cart?/clear -> actions.clear [session, locale]
        GET /shop/bare -> src/routes/(app)/bare/+page@.svelte:1 [session, locale]
        GET /shop/files/{id}(/{*path}) -> GET [session, locale]
        """,
    )


def test_nuxt():
    check(
        """
        #- nuxt.config.ts
        export default defineNuxtConfig({});
        #- server/middleware/log.ts
        export default defineEventHandler(() => {});
        #- server/api/items/[id].put.ts
        function save() {}
        export default defineEventHandler({ onRequest: [admin], handler: save });
        #- server/routes/feed.xml.ts
        export default defineEventHandler(() => {});
        #- app/middleware/signedIn.ts
        export default defineNuxtRouteMiddleware(() => {});
        #- app/pages/users/[id]/index.vue
        <script setup>definePageMeta({ middleware: "signed-in" })</script>
        """,
        """
        PUT /api/items/{id} -> save [log, admin]
        ANY /feed.xml -> server/routes/feed.xml.ts:1 [log]
        GET /users/{id} -> app/pages/users/[id]/index.vue:1 [log, signedIn]
        """,
    )


def test_remix():
    check(
        """
        #- react-router.config.ts
        export default {};
        #- app/routes.ts
        import { index, layout, prefix, route } from "@react-router/dev/routes";
        export default [
          layout("./shell.tsx", [...prefix("shop", [route(":id", "./item.tsx")])]),
          ...(await flatRoutes()),
        ] satisfies RouteConfig;
        #- app/shell.tsx
        export default function Shell() {}
        #- app/item.tsx
        export function loader() {}
        export function action() {}
        export default function Item() {}
        #- app/routes/_auth.tsx
        export default function Auth() {}
        #- app/routes/_auth.($lang).posts._index/route.tsx
        export default function Posts() {}
        #- app/routes/feed[.]xml.ts
        export function loader() {}
        """,
        """
        GET /shop/{id} -> Item [Shell, loader]
        POST /shop/{id} -> action
        GET (/{lang})/posts -> Posts [Auth]
        GET /feed.xml -> loader
        """,
    )


def test_a_rewrite_to_the_whole_application_is_followed():
    tree = """
        #- next.config.js
        export default { rewrites: () => [{ source: "/teams/:id/:path*", destination: "/:path*" }] };
        #- app/sites/[id]/page.tsx
        export default function Site() {}
        """
    check(tree, "GET /sites/{id} -> Site\nANY /teams/{id}(/{*path}) -> ?", name="/teams/1/sites/2")
    check(tree, "", name="/teams/1/users")


def test_nuxts_rules_that_redirect_or_proxy():
    check(
        """
        #- nuxt.config.ts
        export default defineNuxtConfig({ routeRules: {
          "/old": { redirect: { to: "/new" } },
          "/v1/**": { proxy: "http://api/**" },
          "/blog/**": { swr: true },
        } });
        """,
        """
        ANY /old -> ?
        ANY /v1(/{*}) -> ?
        """,
    )
