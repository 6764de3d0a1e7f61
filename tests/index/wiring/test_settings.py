from tests.index.wiring.checks import check, wiring


def test_follows_a_value_to_its_uses_but_not_what_is_built_with_it():
    tree = """
        #- config.py
        import os
        PORT = int(os.environ["APP_PORT"])
        client = Client(os.getenv("APP_KEY"))
        #- app.py
        from config import PORT, client
        serve(PORT)
        client.go()
    """
    wires = """
        APP_KEY
          reads config.py:3
        APP_PORT
          reads app.py:2
          reads config.py:2
    """
    check(tree, wires, "setting")


def test_takes_nothing_from_a_secret_file_and_no_value_from_any():
    tree = """
        #- .env
        HIDDEN=hunter2
        TOKEN=hunter2
        #- .env.example
        TOKEN=changeme
        #- a.ts
        const { TOKEN } = process.env;
        // process.env.OLD
    """
    check(tree, "TOKEN\n  declares .env.example:1\n  reads a.ts:1", "setting")
    assert "changeme" not in repr(wiring(tree, "setting"))


def test_a_variable_reaches_the_uses_of_the_key_that_it_fills():
    tree = """
        #- application.yml
        shop:
          maxSize: ${MAX_SIZE:5}
        #- Shop.java
        import org.springframework.beans.factory.annotation.Value;
        class Shop {
            @Value("${shop.max-size}") int size;
            void fill(Box box) { box.limit(size); }
        }
    """
    wires = """
        MAX_SIZE
          reads Shop.java:3
          reads Shop.java:4
          reads application.yml:2
        shop.max-size
          declares application.yml:2
          reads Shop.java:3
          reads Shop.java:4
    """
    check(tree, wires, "setting")


def test_options_of_dotnet():
    tree = """
        #- appsettings.json
        { // "Old": 1
          "Shop": { "Delay": 1 } }
        #- Shop.cs
        class Options { public int Delay { get; set; } }
        class Shop {
            void Start() { services.Configure<Options>(Configuration.GetSection("Shop")); }
            void Wait(Options options) { Sleep(options.Delay); }
        }
    """
    ends = "\n  declares Shop.cs:1\n  declares appsettings.json:2\n  reads Shop.cs:4"
    check(tree, "Shop:Delay" + ends, "setting", "Delay")


def test_a_projects_own_configuration_is_not_dotnets():
    tree = """
        #- Shop.cs
        class Builder { public int Size { get; set; } }
        interface IMapping { void Configure(Builder builder); }
        class Layered : IConfiguration { }
        class Shop {
            void Map(IMapping configuration, Builder builder) { configuration.Configure(builder); }
            void Start(Layered configuration) { Use(configuration["Port"]); }
        }
        class Startup { IConfiguration Configuration { get; } }
    """
    check(tree, "Port\n  reads Shop.cs:6", "setting")


def test_a_section_of_dotnet_that_is_passed_to_a_helper():
    tree = """
        #- Shop.cs
        class Shop {
            void Start(IConfiguration all) { Open(all.GetSection("Mail")); }
            void Open(IConfigurationSection mail) { Use(mail["Host"]); }
        }
    """
    check(tree, "Mail:Host\n  reads Shop.cs:2", "setting")


def test_fields_of_pydantic():
    tree = """
        #- a.py
        from pydantic_settings import BaseSettings, SettingsConfigDict
        class Settings(BaseSettings):
            model_config = SettingsConfigDict(env_prefix="app_")
            port: int = 1
        serve(Settings().port)
    """
    check(tree, "APP_PORT\n  declares a.py:4\n  reads a.py:5", "setting")


def test_a_values_own_methods_leave_it_a_setting():
    tree = """
        #- a.rb
        WAIT = ENV.fetch("APP_WAIT").to_i.seconds
        sleep(WAIT)
    """
    check(tree, "APP_WAIT\n  reads a.rb:1\n  reads a.rb:2", "setting")


def test_a_mapped_interface_is_found_by_its_variable():
    tree = """
        #- Config.java
        import io.smallrye.config.ConfigMapping;
        @ConfigMapping(prefix = "shop") interface Config {
            Mail mail();
            interface Mail { int maxSize(); }
        }
        class App { int size(Config config) { return config.mail().maxSize(); } }
    """
    wire = "shop.mail.max-size\n  declares Config.java:4\n  reads Config.java:6"
    check(tree, wire, "setting", "SHOP_MAIL_MAX_SIZE")


def test_structs_that_koanf_fills():
    tree = """
        #- main.go
        package main
        import "github.com/knadh/koanf"
        type Config struct {
            Mail struct {
                Limit int `koanf:"max_size"`
                Sent int `koanf:"-"`
            } `koanf:"post"`
        }
        func load(ko *koanf.Koanf) {
            var c Config
            ko.Unmarshal("shop", &c)
            send(c.Mail.Limit)
        }
    """
    check(tree, "shop.post.max_size\n  declares main.go:5\n  reads main.go:12", "setting")


def test_symfony_fills_a_field_by_an_attribute():
    tree = r"""
        #- a.php
        <?php
        use Symfony\Component\DependencyInjection\Attribute\Autowire;
        class Cart {
            function __construct(#[Autowire(env: 'int:LIMIT')] private int $limit) {}
            function isFull($size) { return $size > $this->limit; }
        }
    """
    check(tree, "LIMIT\n  reads a.php:4\n  reads a.php:5", "setting")


def test_a_variable_reaches_the_services_of_symfony():
    tree = r"""
        #- config/services.yaml
        parameters:
          shop.limit: '%env(int:LIMIT)%'
        services:
          App\Cart:
            arguments:
              $limit: '%shop.limit%'
        #- src/Kernel.php
        <?php
        use Symfony\Bundle\FrameworkBundle\Kernel;
        #- src/Cart.php
        <?php
        class Cart {
            function __construct(private int $limit) {}
            function isFull($size) { return $size > $this->limit; }
        }
        class Other {
            function __construct(private int $limit) {}
            function isFull($size) { return $size > $this->limit; }
        }
    """
    reads = "config/services.yaml:2", "config/services.yaml:6", "src/Cart.php:4"
    check(tree, "\n  reads ".join(["LIMIT", *reads]), "setting", "LIMIT")


def test_a_record_of_a_settings_name_is_no_reader_and_a_dynamic_config_may_be():
    tree = """
        #- options.py
        from django.conf import settings
        class Option:
            def __init__(self, name):
                self.name = name
        OPTIONS = (Option(name="PAGE_SIZE"),)
        def fixed():
            for option in OPTIONS:
                yield hasattr(settings, option.name)
        #- views.py
        def page(config):
            return config.PAGE_SIZE, config.OTHER
    """
    check(tree, "PAGE_SIZE\n  reads options.py:8\n  reads views.py:2?", "setting")


def test_a_helper_that_looks_its_parameter_up_in_the_environment():
    tree = """
        #- db.ts
        const PREFIX = "DB_";
        function secret(name) {
            return process.env[name] ?? load(process.env[`${name}_FILE`]);
        }
        function put(name) { process.env[name] = "1"; }
        connect(secret(`${PREFIX}KEY`));
        put("DB_READY");
        #- app.py
        import os
        def need(name):
            return os.environ[name]
        serve(need("APP_HOST"))
        #- app.rb
        def need(name) = ENV[name]
        serve(need("APP_PORT"))
    """
    wires = """
        APP_HOST
          reads app.py:4
        APP_PORT
          reads app.rb:2
        DB_KEY
          reads db.ts:6
        DB_KEY_FILE
          reads db.ts:6
    """
    check(tree, wires, "setting")
