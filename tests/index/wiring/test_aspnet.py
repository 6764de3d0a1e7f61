from tests.index.wiring.checks import check

CONTROLLERS = """
    #- Program.cs
    var app = WebApplication.Create();
    app.MapControllerRoute("default", "{controller=Home}/{action=Index}/{id?}");
    #- Controllers.cs
    class VersionedAttribute : Attribute, IRouteTemplateProvider {
        public VersionedAttribute(int version) { Template = $"v{version}/[controller]"; }
        public string Template { get; }
    }
    public abstract class Rest : ControllerBase {
        [HttpDelete("{id:int}")]
        public void Remove(int id) {}
    }
    [Versioned(3), Authorize(Roles = "Admin")]
    public class MovieController : Rest {
        [HttpGet("~/all")]
        public void All() {}
    }
    public class HomeController : Controller {
        public void Index() {}
        [HttpPost, ActionName("Save")]
        public void Store() {}
        private void Helper() {}
    }
    public class GameController {
        public void Jump() {}
    }
    """


def test_minimal_apis_have_their_groups_and_filters():
    check(
        """
        #- Program.cs
        var app = WebApplication.CreateBuilder(args).Build();
        app.UseMiddleware<Timing>();
        app.MapGroup("/api").MapOrders().RequireAuthorization("staff");
        #- Orders.cs
        static class Orders {
            public static RouteGroupBuilder MapOrders(this IEndpointRouteBuilder app) {
                var api = app.MapGroup("orders");
                api.MapGet("{id:int}", Get).WithName("Order").AllowAnonymous();
                api.MapMethods("/all", ["PUT"], () => 1);
                return api;
            }
            static void Get(int id) {}
        }
        """,
        """
        GET /api/orders/{id} -> Orders.Get [Timing, RequireAuthorization(staff), AllowAnonymous]
        PUT /api/orders/all -> Orders.cs:5 [Timing, RequireAuthorization(staff)]
        """,
    )


def test_controllers_are_routed_by_attributes_or_by_convention():
    check(
        CONTROLLERS,
        """
        DELETE /v3/Movie/{id} -> Rest.Remove [Authorize(Admin)]
        GET /all -> MovieController.All [Authorize(Admin)]
        ANY (/Home(/Index(/{id}))) -> HomeController.Index
        POST /Home/Save(/{id}) -> HomeController.Store
        """,
    )


def test_a_url_matches_in_any_case():
    check(CONTROLLERS, "POST /Home/Save(/{id}) -> HomeController.Store", name="/home/save")


def test_pages_and_components_are_routes():
    check(
        """
        #- Program.cs
        var app = WebApplication.Create();
        #- Cart.razor
        <h1>Cart</h1>
        @page "/cart/{id:int?}"
        @attribute [Authorize]
        #- Pages/Shop/Index.cshtml
        @page "{handler?}"
        @model ShopModel
        #- Pages/Shop/Index.cshtml.cs
        public class ShopModel : PageModel {
            public void OnGet() {}
            public void OnPostBuyAsync() {}
        }
        """,
        """
        GET /cart(/{id}) -> Cart.razor:2 [Authorize]
        GET /Shop(/Index) -> ShopModel.OnGet
        POST /Shop(/Index)/Buy -> ShopModel.OnPostBuyAsync
        """,
    )


def test_transformers_own_attributes_and_libraries_of_endpoints():
    check(
        """
        #- Program.cs
        var app = WebApplication.Create();
        options.Conventions.Add(new RouteTokenTransformerConvention(new Words()));
        app.MapControllerRoute("default", "{controller:slugify}/{action:slugify}");
        app.MapGroup("/api").MapCarter();
        app.MapFallbackToFile("index.html");
        #- Controllers.cs
        class Words { string Out(string v) => Regex.Replace(v, "([a-z])([A-Z])", "$1_$2"); }
        class ByIdAttribute : Attribute, IActionHttpMethodProvider, IRouteTemplateProvider {
            public IEnumerable<string> HttpMethods => new[] { "GET" };
            public string Template => "{id:int}";
        }
        [Route("[controller]/[action]")]
        public class OrderController : Controller { [ById] public void MyOrder() {} }
        public class HomePageController : Controller { public void AboutUs() {} }
        #- Endpoints.cs
        public class Login : EndpointBaseAsync.WithRequest<A>.WithResult<B> {
            [HttpPost("login")] public void HandleAsync() {}
        }
        class Tags : ICarterModule {
            public void AddRoutes(IEndpointRouteBuilder app) { app.MapGet("/tags", () => 1); }
        }
        """,
        """
        GET /order/my_order/{id} -> OrderController.MyOrder
        ANY /home-page/about-us -> HomePageController.AboutUs
        POST /login -> Login.HandleAsync
        GET /api/tags -> Tags.AddRoutes
        GET /{*path} -> ?
        """,
    )
