from tests.index.wiring.checks import check, wiring


def test_signals_of_django():
    tree = """
        #- shop.py
        from django.db.models.signals import post_save
        from django.dispatch import Signal, receiver
        paid = Signal()
        @receiver(post_save, sender=Order)
        def index(): ...
        def ship(): ...
        paid.connect(ship)
        paid.send(sender=Order)
        socket.send(Order)
    """
    wires = """
        paid
          handles shop.py:6
          sends shop.py:8
        post_save of Order
          handles shop.py:5
    """
    check(tree, wires, "event")


def test_a_plain_word_joins_only_calls_on_one_emitter():
    tree = """
        #- a.js
        import { EventEmitter } from 'events';
        const bus = new EventEmitter();
        bus.on('close', () => {});
        stream.on('close', () => {});
        bus.emit('close');
        other.on('order:paid', () => {});
        another.emit('order:paid');
        output.emit('unheard');
    """
    wires = """
        close
          handles a.js:3
          sends a.js:5
        order:paid
          handles a.js:6
          sends a.js:7
    """
    check(tree, wires, "event")


def test_a_typed_bus_is_known_by_its_shape():
    tree = """
        #- Shop.cs
        record Paid(int Id);
        class Rule {}
        class Ship : IReactTo<Paid> { public void Handle(Paid e) {} }
        class Check : Validator<Rule> { public void Handle(Rule r) {} }
        class Shop {
            void Pay() {
                var paid = new Paid(1);
                bus.Publish(paid);
                bus.Subscribe<Paid, Ship>();
            }
        }
    """
    check(tree, "Paid\n  handles Shop.cs:3\n  sends Shop.cs:8", "event")
    ends = wiring(tree, "event").wires[0].ends
    assert [place.line for end in ends for place in end.via] == [9, 7]


def test_a_call_of_a_method_for_one_message_is_no_bus():
    tree = """
        #- Shop.cs
        class Order {}
        class Stock { public void Execute(Order order) {} public void Execute(Cart cart) {} }
        class Paid : IRule<Order> { public void Execute(Order order) {} }
        class Kept : IRule<Order> {
            public void Execute(Order order) { new Stock().Execute(order); }
        }
    """
    check(tree, "", "event")


def test_a_spring_listener_gets_subclasses():
    tree = """
        #- Shop.java
        import org.springframework.context.event.EventListener;
        class Change {}
        class Paid extends Change {}
        class Shop {
            @EventListener void log(Change change) {}
            void pay() { publisher.publishEvent(new Paid()); }
        }
    """
    check(
        tree,
        """
        Change
          handles Shop.java:5
          sends Shop.java:6
        Paid
          handles Shop.java:5
          sends Shop.java:6
        """,
        "event",
    )


def test_listeners_of_laravel():
    tree = """
        #- app/Events/Paid.php
        <?php use Illuminate\\Support\\Facades\\Event;
        class Paid {}
        class Ship { function handle($event) {} }
        class Provider { protected $listen = [Paid::class => [Ship::class]]; }
        Paid::dispatch();
    """
    check(tree, "Paid\n  handles app/Events/Paid.php:3\n  sends app/Events/Paid.php:5", "event")


def test_a_model_of_laravel_sends_the_events_that_it_maps():
    tree = r"""
        #- app/Order.php
        <?php use Illuminate\Database\Eloquent\Model;
        class Order extends Model {
            protected $dispatchesEvents = [
                'created' => Placed::class,
            ];
        }
    """
    check(tree, "Placed\n  sends app/Order.php:4", "event")


def test_symfonys_attributes_name_a_bus_or_imply_a_method():
    tree = r"""
        #- a.php
        <?php
        use Symfony\Component\Messenger\Attribute\AsMessageHandler;
        use Symfony\Component\EventDispatcher\Attribute\AsEventListener;
        #[AsMessageHandler('command.bus')]
        class Ship { function __invoke(Paid $paid) {} }
        #[AsEventListener('order.sent')]
        class Mail { function onOrderSent($event) {} }
    """
    check(tree, "Paid\n  handles a.php:5\norder.sent\n  handles a.php:7", "event")


def test_only_rabbit_has_an_exchange_before_the_name():
    tree = """
        #- A.java
        import org.springframework.jms.core.JmsTemplate;
        import org.springframework.amqp.rabbit.core.RabbitTemplate;
        class A { void a(JmsTemplate jms, RabbitTemplate rabbit) {
            jms.convertAndSend("mail", "text", after);
            rabbit.send("shop", "paid", message);
            rabbit.convertAndSend("sent", "text", m -> m);
            jms.convertAndSend("to the default destination");
        } }
    """
    check(tree, "mail\n  sends A.java:4\npaid\n  sends A.java:5\nsent\n  sends A.java:6", "event")


def test_a_socket_emits_what_its_wrapper_is_given():
    tree = """
        #- server.js
        function tell(name) { socket.emit(name); }
        tell("paid");
        #- page.js
        socket.on("paid", () => {});
    """
    check(tree, "paid\n  handles page.js:1\n  sends server.js:2", "event")
