import pytest

from outrider.index.index import Index

SHOP = '''
    #- shop/store.py
    class Store:
        """Keeps orders."""

        limit = 10

        def save(self, order):
            raise NotImplementedError


    class DiskStore(Store):
        def save(self, order):
            """Write an order out."""
            return open(encode(order))


    class Cache:
        def save(self, order): ...


    def encode(order):
        return str(order)
    #- shop/orders.py
    from shop.store import Cache, DiskStore, Store


    def place(order):
        DiskStore().save(order)
        Cache().save(order)


    def copy(order, store: Store, other):
        store.save(order)
        other.save(order)
    #- shop/web.py
    from shop.orders import place


    class Gateway:
        def __init__(self):
            step = self.dispatch
            self.chain = logged(step)

        def receive(self, request):
            return self.chain(request)

        def dispatch(self, request):
            return place(request.order)


    def logged(step):
        return step
    #- tests/test_store.py
    from shop.store import DiskStore


    def test_save():
        DiskStore().save(1)


    def encode(): ...
'''


@pytest.fixture
async def index_of(workspace_of, no_workers):
    opened = []

    def open_index(tree):
        opened.append(Index(workspace_of(tree)))
        return opened[-1]

    yield open_index
    for index in opened:
        index.close()


@pytest.fixture
def index(index_of):
    return index_of(SHOP)
