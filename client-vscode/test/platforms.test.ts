import assert from "node:assert/strict";
import { test } from "node:test";
import { Platform } from "../src/host/setup/platforms";

const windows = new Platform("win32");
const mac = new Platform("darwin");
const HOME = "C:\\Users\\A B";

function pythons(platform: Platform, PATH: string): string[] {
  return platform.pythons(PATH).map(({ command, args }) => [command, ...args].join(" "));
}

test("a Windows PATH has drives, quotes and spaces, and its programs end in .exe", () => {
  assert.deepEqual(windows.candidates("outrider", '.;C:bin;;"C:\\My Tools";d:\\env\\Scripts\\'), [
    "C:\\My Tools\\outrider.exe",
    "d:\\env\\Scripts\\outrider.exe",
  ]);
});

test("Windows' launcher is asked first", () => {
  assert.deepEqual(pythons(windows, "C:\\WindowsApps;C:\\Windows").slice(0, 3), [
    "C:\\WindowsApps\\py.exe -3",
    "C:\\Windows\\py.exe -3",
    "C:\\WindowsApps\\python.exe",
  ]);
});

test("Apple's Python is asked last", () => {
  const PATH = "/usr/bin:/opt/homebrew/bin";
  assert.equal(pythons(mac, PATH)[0], "/opt/homebrew/bin/python3");
  assert.equal(pythons(mac, PATH).at(-1), "/usr/bin/python3");
  assert.equal(pythons(new Platform("linux"), PATH)[0], "/usr/bin/python3");
});

test("an environment's Python is where each system keeps it", () => {
  assert.equal(
    windows.moduleIn(windows.servers(`${HOME}\\AppData\\Roaming\\Code`, HOME), "pip").command,
    `${HOME}\\.outrider-servers\\Scripts\\python.exe`,
  );
  assert.deepEqual(mac.moduleIn(mac.servers("/Application Support", "/Users/a"), "pip"), {
    command: "/Application Support/servers/bin/python",
    args: ["-I", "-m", "pip"],
  });
});

test("a setting on Windows may be quoted or start at home, but names no batch file", () => {
  const absolute = (value: string) => windows.absolute("serverPath", value, HOME);
  assert.equal(absolute('"D:\\My Tools\\outrider.exe"'), "D:\\My Tools\\outrider.exe");
  assert.equal(absolute("~\\Scripts\\outrider.exe"), `${HOME}\\Scripts\\outrider.exe`);
  assert.throws(() => absolute("C:outrider.exe"), /must be an absolute path/);
  assert.throws(() => absolute("C:\\shims\\outrider.CMD"), /not a batch file/);
});

test("a Windows folder holds a path in any letter case, and none on another drive", () => {
  assert.ok(windows.holds("c:\\App", "C:/app/.venv/Scripts"));
  assert.ok(!windows.holds("c:\\app", "c:\\app2"));
  assert.ok(!windows.holds("c:\\app", "d:\\app\\bin"));
});
