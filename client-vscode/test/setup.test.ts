import assert from "node:assert/strict";
import { mkdir, mkdtemp, readdir, rm, symlink, utimes, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { test, type TestContext } from "node:test";
import { Environments } from "../src/host/setup/environments";
import { findPython, outside } from "../src/host/setup/programs";

const works = () => Promise.resolve(true);
const fill = () => Promise.resolve();

async function scratch(context: TestContext): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "outrider-"));
  context.after(() => rm(folder, { recursive: true }));
  return folder;
}

test("no program or module is looked for in the workspace", async (context) => {
  const root = await scratch(context);
  const [project, link, beside] = [join(root, "app"), join(root, "link"), join(root, "app2")];
  await mkdir(project);
  await symlink(project, link, "junction");
  const PATH = [".", "", "bin", join(project, ".venv", "bin"), link, beside].join(delimiter);
  const env = { PATH, PYTHONPATH: ".", VIRTUAL_ENV: project, LANG: "C" };
  assert.deepEqual(await outside(env, [project]), { PATH: beside, LANG: "C" });
});

test("a missing or relative Python gets advice", async (context) => {
  const cwd = await scratch(context);
  const place = { cwd, env: { PATH: cwd } };
  await assert.rejects(findPython("", place), /needs Python 3.11 or newer/);
  await assert.rejects(findPython(".venv/bin/python", place), /must be an absolute path/);
});

test(
  "stubs and old Pythons are passed over, and a path may hold any character",
  { skip: process.platform === "win32" && "the stand-ins are shell scripts" },
  async (context) => {
    const cwd = await scratch(context);
    const scripts = {
      stub: "echo 'Python was not found'; exit 49",
      old: "",
      "it's $new & (good)": String.raw`printf '%s\r\n' '"C:\\Users\\Zo\u00eb B\\python.exe"'`,
    };
    for (const [name, script] of Object.entries(scripts)) {
      await mkdir(join(cwd, name));
      await writeFile(join(cwd, name, "python3"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    }
    // A file where a folder should be makes Node throw, where most failures are reported later.
    const folders = ["old/python3", ...Object.keys(scripts)].map((name) => join(cwd, name));
    const found = await findPython("", { cwd, env: { PATH: folders.join(delimiter) } });
    assert.equal(found, "C:\\Users\\Zoë B\\python.exe");
  },
);

test("an unfinished set-up is never used, and is removed once it is old", async (context) => {
  const root = await scratch(context);
  const environments = new Environments(root, "v1", works);
  await assert.rejects(
    environments.create(() => Promise.reject(new Error("offline"))),
    /offline/,
  );
  await mkdir(join(root, "v1-busy"));
  await mkdir(join(root, "v1-killed"));
  await utimes(join(root, "v1-killed"), 0, 0);
  assert.equal(await environments.find(), undefined);
  await environments.prune();
  assert.deepEqual(await readdir(root), ["v1-busy"]);
});

test("of two set-ups at once, the first to finish is kept", async (context) => {
  const root = await scratch(context);
  const environments = new Environments(root, "v1", works);
  let first = "";
  const second = await environments.create(async () => {
    first = await environments.create(fill);
  });
  assert.equal(second, first);
  assert.deepEqual(await readdir(root), [basename(first)]);
  assert.equal(await new Environments(root, "v2", works).find(), undefined);
});
