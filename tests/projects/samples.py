"""Small projects with real test runners, which `.ci/projects` installs."""

import os
import shutil
from dataclasses import dataclass

from tests.editors.programs import ROOT
from tests.model_server import Call
from tests.trees import git, write_tree

TOOLS = ROOT / ".tools" / "projects"


@dataclass(frozen=True)
class Task:
    """Replace `old` with `wrong`, see `command` fail, put `right` there, and see it pass."""

    path: str
    old: str
    wrong: str
    right: str
    command: str

    def script(self, request):
        steps = [
            Call("read", path=self.path),
            Call("edit", path=self.path, old=self.old, new=self.wrong),
            Call("shell", command=self.command),
            Call("edit", path=self.path, old=self.wrong, new=self.right),
            Call("shell", command=self.command),
        ]
        return steps[len(request.results) :][:1] or "All mended."


def with_pytest(root, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", str(_installed("python")))
    monkeypatch.setenv("PATH", str(_installed("python/bin")), prepend=os.pathsep)
    files = {
        ".gitignore": ".coverage\n__pycache__/\n.pytest_cache/\n",
        ".coverage": "left by an earlier run",
        "calc.py": "def add(a, b):\n    return a + b\n",
        "test_calc.py": "from calc import add\n\n\ndef test_add():\n    assert add(1, 2) == 3\n",
    }
    return _project(root, files, "calc.py", "pytest -q --cov=calc")


def with_vitest(root, monkeypatch):
    shutil.copytree(_installed("node/node_modules"), root / "node_modules", symlinks=True)
    files = {
        ".gitignore": "node_modules/\n",
        "package.json": '{"type": "module", "scripts": {"test": "vitest run"}}\n',
        "vitest.config.js": "export default {};\n",
        "calc.ts": "export const add = (a: number, b: number) => a + b;\n",
        "calc.test.ts": "import { expect, test } from 'vitest';\nimport { add } from './calc';\n"
        "test('add', () => expect(add(1, 2)).toBe(3));\n",
    }
    return _project(root, files, "calc.ts", "npm test")


def with_go(root, monkeypatch):
    monkeypatch.setenv("PATH", str(_installed("go/bin")), prepend=os.pathsep)
    files = {
        "go.mod": "module calc\n\ngo 1.21\n",
        "calc.go": "package calc\n\nfunc Add(a, b int) int { return a + b }\n",
        "calc_test.go": 'package calc\n\nimport "testing"\n\n'
        "func TestAdd(t *testing.T) {\n\tif Add(1, 2) != 3 {\n\t\tt.Fail()\n\t}\n}\n",
    }
    return _project(root, files, "calc.go", "go test -vet=off ./...")


def _project(root, files, path, command):
    write_tree(root, files)
    for words in ("init", "add .", "commit -m Start"):
        git(root, *words.split())
    return Task(path, "a + b", "a - b", "b + a", command)


def _installed(path):
    assert (TOOLS / path).exists(), f"{TOOLS / path} is missing: run .ci/projects"
    return TOOLS / path
