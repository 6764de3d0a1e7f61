"""Real VS Code (code-server) in headless Chromium, with the packaged extension installed.

    with VSCode(scratch_folder) as vscode, ModelServer(script) as model:
        settings = {"outrider.model": "openai-chat:any", "outrider.baseUrl": model.url}
        with vscode.open(project, settings, theme=LIGHT) as window:
            window.command("Outrider: Open Chat")
            window.ask("How is a cart charged?")
            expect(window.sidebar.get_by_role("region", name="Answer")).to_be_visible()
            window.screenshot("answer.png")

`window.page` is Playwright's page and `window.sidebar` the chat's frame. One window is open at a
time, since they share the user's settings. `outrider.serverPath` is this checkout's server unless
`settings` says otherwise; no `outrider` is on the editor's PATH.

Needs `chromium` and `bwrap` on PATH, the .vsix from `npm run package`, and conda-forge's
code-server in `.tools/editors` (see `.ci/editors`) or in the folder that `EDITORS_PREFIX` names.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import expect, sync_playwright

from tests.editors.programs import ROOT, installed

VSIX = ROOT / "client-vscode" / "outrider.vsix"
SERVER = str(Path(sys.executable).with_name("outrider"))
DARK = "Default Dark Modern"
LIGHT = "Default Light Modern"
HIGH_CONTRAST = "Default High Contrast"
PATIENCE_MS = 120_000  # a webview has taken most of a minute on a busy machine

_SETTINGS = {
    "outrider.serverPath": SERVER,
    "chat.disableAIFeatures": True,
    "editor.cursorBlinking": "solid",
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",  # in a browser it is on
    "git.enabled": False,
    "telemetry.telemetryLevel": "off",
    "workbench.quickOpen.closeOnFocusLost": False,  # a webview takes the focus when it loads
    "workbench.reduceMotion": "on",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
    "workbench.tips.enabled": False,
}
_CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
]


class VSCode:
    """One code-server and one browser. All that they write goes under `home`.

    `extensions` are .vsix files to install, or folders to copy in as they are.
    """

    def __init__(self, home, extensions=(VSIX,)):
        self.home = Path(home)
        self._extensions = [Path(extension) for extension in extensions]

    def __enter__(self):
        expect.set_options(timeout=PATIENCE_MS)
        with ExitStack() as stack:
            self._install()
            self._url = stack.enter_context(self._serve())
            chromium = shutil.which("chromium")
            assert chromium, "Chromium is not on PATH: run .ci/editors"
            playwright = stack.enter_context(sync_playwright())
            self._browser = playwright.chromium.launch(
                executable_path=chromium, args=_CHROMIUM_FLAGS
            )
            stack.callback(self._browser.close)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    @contextmanager
    def open(self, folder, settings=None, *, theme=DARK, size=(1280, 800), scale=1):
        """A new window on `folder`, with an extension host and a server of its own."""
        self._configure({"workbench.colorTheme": theme, **(settings or {})})
        with self._browser.new_context(
            viewport={"width": size[0], "height": size[1]},
            device_scale_factor=scale,
            reduced_motion="reduce",
            permissions=["clipboard-read", "clipboard-write"],
        ) as context:
            context.set_default_timeout(PATIENCE_MS)
            page = context.new_page()
            page.goto(f"{self._url}?{urlencode({'folder': folder})}")
            window = Window(page)
            window.wait_for_extension()
            try:
                yield window
            finally:
                page.goto("about:blank")  # unloading ends the extension host; closing does not

    def _configure(self, settings):
        settings = {**_SETTINGS, **settings}
        # To a browser the server is a remote machine, which has its own machine-scoped settings.
        for scope in ("User", "Machine"):
            (self.home / "data" / scope).mkdir(parents=True, exist_ok=True)
            (self.home / "data" / scope / "settings.json").write_text(json.dumps(settings))

    def _install(self):
        self.home.mkdir(parents=True, exist_ok=True)
        for folder in filter(Path.is_dir, self._extensions):
            shutil.copytree(folder, self.home / "extensions" / folder.name, dirs_exist_ok=True)
        for vsix in (path for path in self._extensions if not path.is_dir()):
            assert vsix.exists(), f"{vsix} is missing: run `npm run package` in client-vscode"
            command = [*self._command(), "--install-extension", vsix, "--force"]
            subprocess.run(command, env=self._environment(), check=True, timeout=120)

    @contextmanager
    def _serve(self):
        options = "--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check"
        options += " --disable-proxy --disable-workspace-trust"
        log = self.home / "code-server.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [*self._command(), *options.split()],
                env=self._environment(),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self.pid = process.pid
        try:
            while not (address := re.search(r"listening on (http://\S+)\n", log.read_text())):
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.1)
                assert process.returncode is None, log.read_text()
            yield address[1]
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def _command(self):
        # The `code-server` wrapper script joins its arguments into one.
        return [
            installed("bin/node"),
            installed("share/code-server/out/node/entry.js"),
            *("--user-data-dir", self.home / "data"),
            *("--extensions-dir", self.home / "extensions"),
        ]

    def _environment(self):
        """The caller's, less its Outrider, its settings and its keys."""
        kept = {
            name: value
            for name, value in os.environ.items()
            if not re.search(r"^(OUTRIDER_|VSCODE_|VIRTUAL_ENV)|(_API_KEY|_BASE_URL)$", name)
        }
        path = [entry for entry in os.get_exec_path() if not shutil.which("outrider", path=entry)]
        kinds = ("CONFIG", "CACHE", "STATE", "DATA")
        return {
            **kept,
            **{f"XDG_{kind}_HOME": str(self.home / "xdg" / kind.lower()) for kind in kinds},
            "PATH": os.pathsep.join(path),
            "EXTENSIONS_GALLERY": "{}",
            "VSCODE_CLI": "1",  # or extensions get a login shell's PATH in place of this one
        }


class Window:
    def __init__(self, page):
        self.page = page
        webview = page.frame_locator('iframe.webview[src*="extensionId=outrider.outrider"]')
        self.sidebar = webview.frame_locator("#active-frame")
        self.question = self.sidebar.get_by_label("Ask a question", exact=True)

    def command(self, title):
        """Runs a command from the palette."""
        self._quick_open(f">{title}")
        self.pick(title)

    def new_chat(self):
        self.command("Outrider: New Chat")
        expect(self.question).to_be_focused()
        expect(self.sidebar.get_by_role("article")).to_have_count(0)

    def reload(self):
        with self.page.expect_event("load"):
            self.command("Developer: Reload Window")
        self.wait_for_extension()

    def wait_for_extension(self):
        """The palette lists only the commands that there were when it opened."""
        self.page.locator('[id="outrider.outrider.status"]').wait_for()

    def open_file(self, path, line=1, column=1):
        self._quick_open(f"{path}:{line}:{column}")
        self.pick(Path(path).name)
        self.expect_cursor(path, line)

    def pick(self, label):
        """Chooses from the quick pick that is open."""
        rows = self.page.locator(".quick-input-list .monaco-list-row")
        rows.filter(has=self.page.get_by_text(label, exact=True)).first.click()

    def code_action(self):
        """Presses Ctrl+. and returns the first action. A press just after a jump can find none."""
        action = self.page.locator(".action-widget .focused")
        for _ in range(PATIENCE_MS // 2000):
            self.page.keyboard.press("Control+Period")
            with suppress(AssertionError):
                expect(action).to_be_visible(timeout=2000)
                break
        return action

    def ask(self, question):
        self.question.fill(question)
        self.sidebar.get_by_role("button", name="Send", exact=True).click()

    def expect_cursor(self, path, line):
        expect(self.page.locator(".tab.active")).to_contain_text(Path(path).name)
        expect(self.page.locator('[id="status.editor.selection"]')).to_contain_text(f"Ln {line},")

    def screenshot(self, path, *, sidebar_only=False):
        target = self.page.locator("iframe.webview") if sidebar_only else self.page
        target.screenshot(path=path)

    def _quick_open(self, text):
        # A click works wherever the focus is; a key pressed as a webview loads can be lost.
        box = self.page.locator(".quick-input-box input")
        if not box.is_visible():
            self.page.locator(".command-center-quick-pick").click()
        box.fill(text)
