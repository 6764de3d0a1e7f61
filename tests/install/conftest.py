import os
import subprocess
import sys

import pytest

from tests.install.project import ROOT, requirements


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """uv builds the sdist, and then the wheel from that."""
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--python", sys.executable, "--out-dir", folder, ROOT)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture(
    scope="session",
    params=[
        pytest.param(way, marks=pytest.mark.xdist_group(way)) for way in ("wheel", "git", "lowest")
    ],
)
def program(request, tmp_path_factory):
    """The `outrider` of a new environment. With "git", that is the last commit's."""
    folder = tmp_path_factory.mktemp("installed") / "a new environment"
    python = folder / "bin" / "python"
    pip_install = [python, "-m", "pip", "install", "--no-compile"]
    match request.param:
        case "wheel":
            run(base_python("oldest"), "-m", "venv", folder)
            run(*pip_install, request.getfixturevalue("wheel"))
        case "git":
            run(base_python("newest"), "-m", "venv", folder)
            run(*pip_install, f"git+{ROOT.as_uri()}")
        case "lowest":
            # Only what is named in the command counts as direct.
            wanted = [request.getfixturevalue("wheel"), *map(str, requirements())]
            uv("venv", "--python", base_python("oldest"), folder)
            uv("pip", "install", "--python", python, "--resolution", "lowest-direct", *wanted)
    return python.with_name("outrider")


@pytest.fixture(autouse=True)
def apart_from_the_checkout(monkeypatch):
    for name in list(os.environ):
        if name.startswith("PYTHON") or name == "VIRTUAL_ENV":
            monkeypatch.delenv(name)


def base_python(age):
    python = ROOT / ".tools" / "pythons" / age / "bin" / "python"
    assert python.exists(), f"{python} is missing: run .ci/pythons"
    return python


def uv(*arguments):
    run(ROOT / ".tools" / "uv" / "bin" / "uv", "--no-config", *arguments)


def run(*command):
    done = subprocess.run(command, cwd="/", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
