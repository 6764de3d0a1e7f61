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
