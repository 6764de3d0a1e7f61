"""Small source trees, written in one string."""

import re
import subprocess
import textwrap


def parse_tree(tree):
    """Each `#- path` line starts a file."""
    _, *parts = re.split(r"^#- (.+)\n", textwrap.dedent(tree), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def write_tree(root, tree):
    """`tree` is a string for `parse_tree`, or maps paths to text or bytes."""
    for path, content in (parse_tree(tree) if isinstance(tree, str) else tree).items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def git(root, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True)


SHOP = '''
    #- shop/cart.py
    """Carts and their totals."""


    class Cart:
        def __init__(self):
            self.prices = []

        def total(self):
            """The sum of all prices."""
            return sum(self.prices)
    #- shop/checkout.py
    from shop.cart import Cart


    def checkout():
        cart = Cart()
        return charge(cart.total())


    def charge(amount):
        return f"charged {amount}"  # a remark that only a reader sees
    #- .env
    PASSWORD=hunter2
'''
