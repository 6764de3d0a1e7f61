"""How a user of each editor does each thing. Their own config adds only Ruff's language server."""

import re
from dataclasses import dataclass

from tests.editors.programs import installed
from tests.editors.terminal import Terminal
from tests.trees import write_tree


@dataclass
class Neovim:
    screen: Terminal

    to_total = ":8<Enter>^w"
    select_total = ":8<Enter>Vjj"
    ask = ":Ask {}<Enter>"
    type_below = "GA{}<C-c>"
    to_text = "gg/{}<Enter>"
    follow = "<C-]>"
    undo = "u"
    back = "<C-t>"
    dismiss = "<C-w>k"
    close_menu = ""
    list_citations = "grr"
    format = ":lua vim.lsp.buf.format()<Enter>"
    open_cart = ":only | hide edit shop/cart.py<Enter>"
    open_readme = ":hide edit README.md<Enter>"
    at_readme_3 = r"README\.md +3,"
    at_line_6 = r"checkout\.py +6,"
    listed = r"shop/checkout\.py\|6 .*return charge"

    @staticmethod
    def command(config, folder):
        ruff = "vim.lsp.config('ruff', { cmd = { 'ruff', 'server' }, filetypes = { 'python' } })\nvim.lsp.enable('ruff')\n"
        write_tree(folder, {"nvim/init.lua": ruff + config})
        return [installed("bin/nvim"), "-n"]

    def wait_for_outrider(self):
        self.screen.see(
            "servers: 2", pressing=":lua print('servers: ' .. #vim.lsp.get_clients())<Enter>"
        )

    def act(self, title):
        self.screen.type("gra")
        number = self.screen.see(rf"(\d+): {re.escape(title)}[\s\S]*Type number")[1]
        self.screen.type(f"{number}<Enter>")

    def choose(self, option, title):
        number = self.screen.see(rf"{title}[\s\S]*(\d): {option}\n[\s\S]*Type number")[1]
        self.screen.type(f"{number}<Enter>")


@dataclass
class Helix:
    screen: Terminal

    to_total = "8gggsft;"
    select_total = "8gg3x"
    ask = " o{}<Enter>"
    type_below = "geA{}<Escape><Escape>"
    to_text = "gg/{}<Enter>"
    follow = "gd"
    undo = "u"
    back = "<C-o>"
    dismiss = "<C-c>"
    close_menu = "<Escape>"
    list_citations = "gr"
    format = ":format<Enter>"
    open_cart = ":vsplit shop/cart.py<Enter><C-w>o"
    open_readme = ":open README.md<Enter>"
    at_readme_3 = r"README\.md .* 3:\d"
    at_line_6 = r"checkout\.py .* 6:\d"
    listed = r"│ +shop/checkout\.py:6 "

    @staticmethod
    def command(config, folder):
        languages, settings = config.split("# In config.toml.")
        write_tree(folder, {"helix/languages.toml": languages, "helix/config.toml": settings})
        return [installed("bin/hx")]

    def wait_for_outrider(self):
        self.screen.see("Explore this symbol", pressing=" a")
        self.screen.type("<C-c>")

    def act(self, title):
        self.screen.type(" a")
        menu = self.screen.see(re.escape(title)).string
        ours = re.findall(
            r"(?:Ruff|Explore this|Ask about|What does my|Take a tour|Refresh this|Follow up:|Stop:|Stop child|Retry|Accept the|Revert|Reject:|Apply:|Deny:|Run:|Save and).*",
            menu,
        )
        self.screen.type("<Down>" * [it.startswith(title) for it in ours].index(True) + "<Enter>")

    def choose(self, option, title):
        self.act(f"{option}: {title}")


@dataclass
class Emacs:
    screen: Terminal

    to_total = "<M-g>g8<Enter><M-m><M-f><C-f>"
    select_total = "<M-g>g8<Enter><C-Space><C-n><C-n><C-n>"
    ask = "<C-c>oAsk a question<Enter>{}<Enter>"
    type_below = "<M->>{}"
    to_text = "<M-<><C-s>{}<Enter>"
    follow = "<M-.>"
    undo = "<C-x>u"
    back = "<M-,>"
    dismiss = ""
    close_menu = ""
    list_citations = "<M-?>"
    format = "<M-x>eglot-format-buffer<Enter>"
    open_cart = "<C-x>bcart.py<Enter><C-x>1"
    open_readme = "<C-x><C-f>../README.md<Enter>"
    at_readme_3 = r"README\.md +\w+ +L3"
    at_line_6 = r"checkout\.py +\w+ +L6"
    listed = r"6: +return charge[\s\S]*\*xref\*"

    @staticmethod
    def command(config, folder):
        ruff = """(setq inhibit-startup-screen t native-comp-jit-compilation nil)
            (with-eval-after-load 'eglot (push '(python-mode "ruff" "server") eglot-server-programs))
            (add-hook 'python-mode-hook 'eglot-ensure)\n"""
        write_tree(folder, {"emacs/init.el": ruff + config})
        return [installed("bin/emacs"), "-nw", f"--init-directory={folder / 'emacs'}"]

    def wait_for_outrider(self):
        self.screen.type("<C-c>o")
        self.screen.see(r"Outrider \(default")
        self.screen.type("<C-]>")
        # On a quit Emacs throws away the keys typed ahead, so the next must wait for it.
        self.screen.see(r"\A(?![\s\S]*Outrider \(default)")

    def act(self, title):
        self.screen.type("<C-c>o")
        self.screen.see(r"Outrider \(default")
        self.screen.type(f"{title}<Tab><Enter>")

    def choose(self, option, title):
        self.screen.type("<C-c>o")
        self.screen.see(r"Outrider \(default")
        self.screen.type(f"{option}:<Tab><Enter>".replace(" ", "<C-q> "))
