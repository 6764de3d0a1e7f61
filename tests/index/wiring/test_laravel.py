from tests.index.wiring.checks import check

TREE = r"""
    #- bootstrap/app.php
    <?php
    use Illuminate\Foundation\Application;
    Application::configure()
        ->withRouting(web: __DIR__.'/../routes/web.php', api: __DIR__.'/../routes/api.php')
        ->withMiddleware(function ($middleware) { $middleware->web(append: [App\Locale::class]); });
    #- routes/api.php
    <?php
    Route::name('v1.')->group(function () {
        Route::apiResource('users.photos', App\Photos::class)->only(['index', 'show'])->shallow();
    });
    $pages = ['top' => 'index', 'one' => 'show'];
    foreach ($pages as $path => $method) {
        Route::post("pages/$path", [App\Photos::class, $method])->withoutMiddleware('api');
    }
    #- routes/web.php
    <?php
    Route::group(['prefix' => 'admin', 'namespace' => 'App', 'middleware' => 'auth'], function () {
        require __DIR__.'/admin.php';
    });
    #- routes/admin.php
    <?php
    Route::get('{photo:slug}/{size?}', 'Photos@show')->can('view');
    #- app/Photos.php
    <?php
    namespace App;
    class Locale {}
    class Photos {
        function __construct() { $this->middleware('signed')->except('index'); }
        function index() {}
        function show() {}
    }
    """


def test_routes_have_the_groups_that_load_their_files():
    check(
        TREE,
        """
        GET /api/users/{user}/photos -> Photos.index [api]
        GET /api/photos/{photo} -> Photos.show [api, signed]
        POST /api/pages/top -> Photos.index
        POST /api/pages/one -> Photos.show [signed]
        GET /admin/{photo}(/{size}) -> Photos.show [web, Locale, auth, can:view, signed]
        """,
    )


def test_a_name_has_the_prefix_of_its_group():
    check(TREE, "GET /api/photos/{photo} -> Photos.show [api, signed]", name="v1.photos.show")
