import os

import pytest

from outrider.workspace.files import Workspace
from outrider.workspace.text import Unreadable, decode, from_bytes
from tests.trees import git, write_tree


def read(workspace, name):
    return workspace.read(workspace.find(name)).content


@pytest.mark.parametrize("in_git", [True, False])
def test_ignore_rules_hold_and_ours_only_narrow(root, in_git):
    if in_git:
        git(root, "init")
    write_tree(
        root, {".gitignore": "build/\n*.log", ".outriderignore": "private/\n!*.log\n!build/"}
    )
    write_tree(
        root,
        dict.fromkeys(["a.py", "a.log", "build/b.py", "private/c.py", "node_modules/d.js"], ""),
    )
    assert Workspace([root]).paths() == [".gitignore", ".outriderignore", "a.py"]


@pytest.mark.parametrize("name", [".outriderignore", ".gitignore"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("folder", ["", "app/"])
def test_an_ignore_file_holds_however_it_is_saved_even_if_ignored_itself(
    root, name, encoding, folder
):
    git(root, "init")
    rules = "first.py\r\n# café\r\nprivate.py\r\n".encode(encoding)
    write_tree(root, {".git/info/exclude": name, folder + name: rules})
    write_tree(root, dict.fromkeys(["app/a.py", "app/first.py", "app/private.py"], ""))
    assert Workspace([root]).paths() == ["app/a.py"]
    assert Workspace([root / "app"]).paths() == ["a.py"]


def test_a_folder_that_the_user_opens_counts_though_an_outer_one_ignores_it(root):
    write_tree(root, {".gitignore": "vendor/", "vendor/lib/a.py": "", "vendor/b.py": ""})
    assert Workspace([root, root / "vendor/lib"]).paths() == [".gitignore", "vendor/lib/a.py"]


def test_a_subfolder_follows_its_repository_but_not_the_folders_around_that(root):
    git(root, "init")
    write_tree(root.parent, {".gitignore": "*"})
    write_tree(root, {".gitignore": "*.log", "app/a.py": "", "app/a.log": ""})
    assert Workspace([root / "app"]).paths() == ["a.py"]


@pytest.mark.parametrize(
    "path",
    [
        ".env",
        "app/.ENV.local",
        "prod.env",
        "prod.env.local",
        "token.json",
        "api_key.txt",
        "tls/site.key",
        "id_rsa",
        ".aws/config",
        ".npmrc",
        "secrets.yaml",
        "credentials.json.bak",
    ],
)
def test_secret_files_are_out_of_reach_even_when_open(workspace_of, root, path):
    workspace = workspace_of({path: "hunter2"})
    workspace.set_buffer(root / path, "hunter2")
    assert workspace.paths() == []
    with pytest.raises(Unreadable, match="secrets"):
        read(workspace, path)
    with pytest.raises(Unreadable):
        workspace.read(path)


def test_code_about_secrets_is_readable(workspace_of):
    paths = [
        ".env.example",
        ".env.local.example",
        "credentials.py",
        "env.py",
        "id_rsa_utils.py",
        "keys/keyboard.ts",
        "secrets.py",
    ]
    assert workspace_of(dict.fromkeys(paths, "")).paths() == paths


def test_a_private_key_in_source_is_masked_in_place(workspace_of):
    source = f'KEY = """-----BEGIN RSA PRIVATE KEY-----\n{"aB3/" * 16}\n-----END RSA PRIVATE KEY-----"""\n'
    assert read(workspace_of({"a.py": source}), "a.py") == source.replace("aB3/", "****")


def test_nothing_leads_outside(workspace_of, root):
    workspace = workspace_of({"a.py": "inside", ".env": "hunter2"})
    outside = write_tree(root.parent, {"outside.txt": "outside"}) / "outside.txt"
    for name, target in {
        "out": outside,
        "up": root.parent,
        "notes": ".env",
        "alias": "a.py",
        "loop": ".",
    }.items():
        (root / name).symlink_to(target)
    assert workspace.paths() == ["a.py"]
    assert read(workspace, "alias") == read(workspace, str(root / "loop/a.py")) == "inside"
    for name in ["../outside.txt", str(outside), "out", "up/outside.txt", "notes", "a\0.py"]:
        with pytest.raises(Unreadable):
            read(workspace, name)


def test_a_listed_file_that_becomes_a_link_is_refused(workspace_of, root):
    workspace = workspace_of({"a.py": "", ".env": "hunter2"})
    workspace.paths()
    (root / "a.py").unlink()
    (root / "a.py").symlink_to(".env")
    with pytest.raises(Unreadable, match="link"):
        workspace.read("a.py")


def test_a_pipe_and_a_name_that_is_not_unicode_are_left_out(workspace_of, root):
    os.mkfifo(root / "pipe.py")
    assert workspace_of({"a.py": "", os.fsdecode(b"caf\xe9.py"): ""}).paths() == ["a.py"]


def test_a_buffer_outranks_the_disk_until_it_is_closed(workspace_of, root):
    workspace = workspace_of({"a.py": "saved"})
    workspace.set_buffer(root / "a.py", "unsaved")
    assert read(workspace, "a.py") == "unsaved"
    workspace.close_buffer(root / "a.py")
    assert read(workspace, "a.py") == "saved"


def test_ignore_rules_cover_buffers_that_were_never_saved(workspace_of, root):
    workspace = workspace_of(
        {".gitignore": "build/", "app/.outriderignore": "*.txt", "build/old.py": ""}
    )
    for path in ["app/new/new.py", "app/new.txt", "build/new.py", "build/old.py", "../out.py"]:
        workspace.set_buffer(root / path, "text")
    assert workspace.paths() == [".gitignore", "app/.outriderignore", "app/new/new.py"]


def test_with_several_folders_paths_start_with_their_names(root):
    write_tree(root, {"a/api/x.py": "1", "b/api/x.py": "2", "web/ui/y.ts": "3", "other.py": ""})
    workspace = Workspace([root / name for name in ["a/api", "b/api", "web", "web/ui"]])
    assert {path: read(workspace, path) for path in workspace.paths()} == {
        "api/x.py": "1",
        "api-2/x.py": "2",
        "web/ui/y.ts": "3",
    }
    with pytest.raises(Unreadable, match="outside"):
        read(workspace, "web/../other.py")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("source", ["é = 1\n\x0c# naïve à\n", "# ü\nx = 1\n", ""])
def test_text_is_the_same_however_it_was_saved(workspace_of, encoding, newline, source):
    data = source.replace("\n", newline).encode(encoding)
    assert read(workspace_of({"a.py": data}), "a.py") == source


@pytest.mark.parametrize(
    "remark", ["Relation un à un", "£5", "5 µs", "© Müller", "€", "é um teste", "naïve", "©2020"]
)
def test_a_lone_sign_is_not_taken_for_another_script(remark):
    assert from_bytes("a.py", f"# {remark}\n".encode("cp1252")).content == f"# {remark}\n"


@pytest.mark.parametrize(
    ("data", "reason"), [(b"\0\1", "binary"), (b"x" * 2_000_001, "2 MB")], ids=["binary", "huge"]
)
def test_refuses_what_is_not_text_or_is_too_large(workspace_of, data, reason):
    with pytest.raises(Unreadable, match=reason):
        read(workspace_of({"a": data}), "a")


@pytest.mark.parametrize("shown", ["é = 1\n", "é = 1", "\ufeffé = 1\r\n"])
def test_a_buffer_with_no_changes_does_not_hide_the_disk(workspace_of, root, shown):
    workspace = workspace_of({"a.py": "é = 1\n"})
    workspace.set_buffer(root / "a.py", shown)
    write_tree(root, {"a.py": "newer\n"})
    assert (read(workspace, "a.py"), workspace.buffers()) == ("newer\n", {})
    workspace.set_buffer(root / "a.py", "typed")
    assert (read(workspace, "a.py"), workspace.buffers()) == ("typed", {"a.py": "typed"})
    workspace.set_buffer(root / "a.py", shown)  # undone
    assert read(workspace, "a.py") == "newer\n"
    (root / "a.py").unlink()
    workspace.refresh()
    assert workspace.paths() == []


def test_a_buffer_has_no_changes_once_it_is_saved(workspace_of, root):
    workspace = workspace_of({"a.py": "one"})
    workspace.paths()
    for text in ["one", "two"]:
        workspace.set_buffer(root / "a.py", text)
    write_tree(root, {"a.py": "two"})
    workspace.set_buffer(root / "a.py", "one")  # undone past the save
    assert read(workspace, "a.py") == "one"
    for text in ["one", "three"]:
        write_tree(root, {"a.py": text})
        workspace.refresh()
    assert read(workspace, "a.py") == "three"


@pytest.mark.parametrize(
    ("encoding", "remark"),
    [
        ("cp932", "税込みの合計を表示する①"),
        ("euc-jp", "合計を計算する"),
        ("gbk", "返回订单的总金额"),
        ("big5", "計算購物車的總價"),
        ("euc-kr", "합계를 계산한다"),
        ("cp1251", "Считает сумму"),
        ("cp1250", "Součet košíku"),
        ("cp1252", "Größe à côté"),
    ],
)
@pytest.mark.parametrize("lines", [1, 10_000])
def test_one_remark_tells_the_encoding_of_any_amount_of_code(encoding, remark, lines):
    source = "total = sum(item.price for item in cart)\n" * lines + f"# {remark}\n"
    text, found = decode(data := source.encode(encoding))
    assert (text[-50:], text.encode(found) == data) == (source[-50:], True)


def test_a_declared_encoding_counts():
    source = "# -*- coding: koi8-r -*-\nname = 'я'\n"
    assert decode(source.encode("koi8-r"))[0] == source


@pytest.mark.parametrize(
    "manifest",
    [
        "kind: Secret\ndata:\n  A: hunter2\n  # B: hunter2\n\n  C: |\n    d: hunter2\ntype: Opaque",
        "# app\r\nstringData: {A: hunter2}\r\nkind: 'Secret'\r\n---\r\ndata:\r\n  A: Opaque\r\n",
        "items:\n- data:\n    A: hunter2\n  kind: Secret\n  type: Opaque",
        'kind: Secret\ndata:\n{{- if eq .a "b" }}\n  A: {{ "hunter2" }}\n  B: {{ .Opaque }}\n{{- end }}',
        'kind: Secret\nx:\n  k.io/last-applied-configuration: |\n    {"A":"hunter2"}\n  y: Opaque',
        '{"data": {"A": "hunter2", "B": "}\\"hunter2"}, "kind": "Secret", "type": "Opaque"}',
    ],
)
def test_the_values_of_a_kubernetes_secret_are_masked(workspace_of, manifest):
    shown = read(workspace_of({"app.yaml": manifest}), "app.yaml")
    assert "hunter2" not in shown and "Opaque" in shown
    assert len(shown) == len(manifest.replace("\r", ""))


def test_code_that_makes_a_kubernetes_secret_stays_whole(workspace_of):
    source = 'made = {"kind": "Secret", "data": {"A": "b"}}\ntext = """\nkind: Secret\ndata: x\n"""'
    assert read(workspace_of({"a.py": source}), "a.py") == source
