"""What reaches the workspace after one of `build`'s commands, and what is kept aside."""

import asyncio
import os
import re
import subprocess

import pytest
from inline_snapshot import snapshot

from outrider.base.errors import OutriderError
from outrider.base.folders import reports_folder
from outrider.sandbox.copied import CopiedShell
from outrider.sandbox.saving import Saving
from outrider.sandbox.shell import Ran
from outrider.workspace.files import Workspace
from tests.sandbox.test_back_ends import KEY, TREE, contents
from tests.trees import write_tree


class Bare(CopiedShell):
    """Runs a test's own command in the copy, so that saving needs no sandbox to be tested."""

    async def execute(self, command, seconds, on_output, view):
        saving = Saving(self.workspace, view, self.scratch / "copy")
        done = subprocess.run(["sh", "-c", command], cwd=self.scratch / "copy", capture_output=True)  # noqa: ASYNC221
        return saving.save(Ran(0 if seconds else None, done.stdout.decode()), self.copied)


def texts(folder):
    found = contents(folder).items()
    return {str(at.relative_to(folder)): data.decode() for at, data in found if data is not False}


@pytest.fixture
async def check(root):
    """Runs a command, and gives the files that changed, the files kept aside, and the notes."""
    shell = Bare(Workspace([write_tree(root, TREE | {"conf/a.txt": "a\n"})]), "")

    async def run(command, seconds=30):
        before = texts(root)
        ran = await shell.run(command, seconds)
        after = texts(root)
        changed = {
            at: after.get(at) for at in sorted(before | after) if before.get(at) != after.get(at)
        }
        kept = texts(reports_folder().with_name("kept"))
        kept = {path.partition("/")[2]: text for path, text in kept.items()}
        notes = [re.sub(r"/\S+/kept/[^/]+/", "", at) for at in ran.notes]
        notes = [at for at in notes if not at.startswith(("Hidden", "Shown"))]
        return changed, kept, notes

    yield run
    await shell.close()


async def test_edits_renames_modes_links_and_folders_are_saved(check, root):
    command = "echo b >> app.py; chmod +x app.py; mv deploy.py d.py; mkdir -p e/f; ln -s app.py l"
    changed = {"app.py": "saved\nb\n", "l": "saved\nb\n", "deploy.py": None, "d.py": KEY}
    assert (await check(command))[0] == changed
    assert (root / "app.py").stat().st_mode & 0o100 and (root / "l").is_symlink()
    assert (root / "e/f").is_dir()
    swap = "rm l; mv app.py x; mkdir app.py; mv x app.py; rm -r e; echo e > e"
    changed = {"l": None, "app.py": None, "app.py/x": "saved\nb\n", "e": "e\n"}
    assert (await check(swap))[0] == changed


async def test_a_file_moved_to_an_ignored_folder_arrives(check):
    assert (await check("mkdir out; mv app.py out"))[0] == {"app.py": None, "out/app.py": "saved\n"}


@pytest.mark.parametrize(
    "command",
    [
        "rm app.py",
        "mv app.py ../tmp; echo new > app.py",
        "mv app.py ../tmp",
        "mkdir out; mv app.py out/dump",
        "tar cf .env app.py; rm app.py",
    ],
)
async def test_a_file_that_leaves_is_kept(command, check):
    changed, kept, notes = await check(command)
    shelf = "before" if changed["app.py"] else "removed"
    assert list(changed) == ["app.py"] and kept == {f"{shelf}/app.py": "saved\n"}
    assert f"Old versions are kept in {shelf}: app.py." in notes


async def test_old_versions_expire_and_removed_files_do_not(check):
    await check("echo b > app.py; rm conf/a.txt")
    await check("echo c > app.py")
    for shelf in (kept := reports_folder().with_name("kept")).glob("*/*"):
        os.utime(shelf, (0, 0))
    await check("echo d > app.py")
    assert (await check("true"))[1] == {"removed/conf/a.txt": "a\n", "before/app.py": "c\n"}
    assert len(list(kept.iterdir())) == 2


async def test_a_key_cannot_be_moved_to_where_it_would_not_be_masked(check):
    changed, kept, _ = await check("mkdir site-packages; mv deploy.py site-packages")
    assert changed == {"deploy.py": None} and kept["removed/deploy.py"] == KEY


async def test_hidden_files_stay_when_their_folder_is_moved(check):
    assert await check("mv conf c") == snapshot(
        (
            {"conf/a.txt": None, "c/a.txt": "a\n"},
            {"removed/conf/a.txt": "a\n"},
            [
                "Old versions are kept in removed: conf/a.txt.",
                "Not removed (directory not empty): conf.",
            ],
        )
    )


async def test_a_change_made_meanwhile_is_not_overwritten(check, root):
    command = f"echo theirs | tee app.py > new; rm conf/a.txt; cd {root}; echo mine | tee app.py new conf/a.txt"
    assert await check(command) == snapshot(
        (
            {"app.py": "mine\n", "conf/a.txt": "mine\n", "new": "mine\n"},
            {"unsaved/new": "theirs\n", "unsaved/app.py": "theirs\n"},
            [
                "Not removed (it changed in the workspace meanwhile): conf/a.txt.",
                "Not saved (it changed in the workspace meanwhile), but kept in unsaved: app.py, new.",
            ],
        )
    )
    assert (await check("cat app.py new conf/a.txt > seen"))[0] == {"seen": "mine\n" * 3}


async def test_a_stopped_command_changes_nothing(check):
    assert await check(": > app.py; rm conf/a.txt", seconds=0) == snapshot(
        (
            {},
            {"unsaved/app.py": ""},
            [
                "Not removed (the command was stopped): conf/a.txt.",
                "Not saved (the command was stopped), but kept in unsaved: app.py.",
            ],
        )
    )
    assert (await check("cat app.py conf/a.txt > seen"))[0] == {"seen": "saved\na\n"}


@pytest.mark.parametrize(
    "command",
    [
        "echo > .gitignore",
        "rm .outriderignore",
        "echo '!out/' >> .gitignore",
        "echo '!local.txt' > conf/.gitignore",
        "ln -s a.txt conf/.gitignore",
        "git init -q conf",
        "echo > conf/pyvenv.cfg",
        "echo x > .env; echo x > private.txt; echo x > conf/local.txt",
        "echo >> deploy.py",
        "rm deploy.py",
    ],
)
async def test_what_could_expose_or_harm_a_secret_is_not_saved_and_says_so(command, check):
    changed, _, notes = await check(command)
    assert not changed and len(notes) == 1


async def test_new_rules_are_saved_and_apply_at_once(check):
    assert await check("echo '*.log' >> .gitignore; echo a > a.log") == snapshot(
        (
            {
                ".gitignore": """\
/conf/local.txt
out/
node_modules
*.log
"""
            },
            {
                "before/.gitignore": """\
/conf/local.txt
out/
node_modules
"""
            },
            [
                "Old versions are kept in before: .gitignore.",
                "Ignored, so written only in the sandbox, for this run: a.log.",
            ],
        )
    )


async def test_a_linked_ignore_file_is_refused(check, root):
    (root / "conf/.gitignore").symlink_to("a.txt")
    with pytest.raises(OutriderError, match="gitignore is a link"):
        await check("echo > conf/a.txt")


async def test_a_note_is_printable_whatever_a_file_is_called(check):
    notes = (await check(r"echo > $(printf '\377').env"))[2]
    assert notes == ["Ignored, so written only in the sandbox, for this run: \ufffd.env."]


async def test_a_locked_folder_does_not_seem_deleted(check):
    assert await check("chmod 0 conf") == ({}, {}, [])


@pytest.mark.sandbox
async def test_the_workspace_is_untouched_until_the_command_ends(shell_of, workspace_of, root):
    shell = await shell_of("build", workspace_of(TREE))
    before, meanwhile = contents(root), []
    await shell.run("mv app.py /tmp; echo", 30, lambda _: meanwhile.append(contents(root)))
    assert meanwhile == [before] and not (root / "app.py").exists()
    await shell.run("mv /tmp/app.py .", 30)
    assert contents(root) == before


@pytest.mark.sandbox
async def test_what_a_cancelled_command_wrote_is_gone(shell_of, workspace_of):
    shell = await shell_of("build", workspace_of(TREE))
    command = "echo half > app.py; echo; sleep 80"
    running = asyncio.create_task(shell.run(command, 30, lambda _: running.cancel()))
    await asyncio.wait([running])
    ran = await shell.run("cat app.py", 30)
    assert (ran.output, ran.notes[-1]) == ("saved\n", "Shown with keys starred out: deploy.py.")
