/** Where things are on each system. Nothing here touches the machine, so any of them can test all. */

import { posix, win32 } from "node:path";

export interface Program {
  command: string;
  args: string[];
}

export class Platform {
  private readonly windows: boolean;
  private readonly paths: typeof posix;

  constructor(private readonly name = process.platform) {
    this.windows = name === "win32";
    this.paths = this.windows ? win32 : posix;
  }

  /** The absolute entries of a PATH. */
  folders(PATH = ""): string[] {
    const entries = PATH.split(this.paths.delimiter).map((entry) => this.unquoted(entry));
    return entries.filter((entry) => this.paths.isAbsolute(entry));
  }

  /** Where a program might be, best first. Never a batch file, which would need a shell. */
  candidates(name: string, PATH?: string): string[] {
    const file = this.windows ? `${name}.exe` : name;
    return this.folders(PATH).map((folder) => this.paths.join(folder, file));
  }

  /** Each way in which Python might be started, best first. */
  pythons(PATH?: string): Program[] {
    const named = (name: string, ...args: string[]) =>
      this.candidates(name, PATH).map((command) => ({ command, args }));
    if (this.windows) return [...named("py", "-3"), ...named("python"), ...named("python3")];
    const versions = ["3", "", "3.15", "3.14", "3.13", "3.12", "3.11"];
    const all = versions.flatMap((version) => named(`python${version}`));
    // Until Xcode's tools are installed, Apple's only opens a dialog that offers them.
    const isApples = ({ command }: Program) =>
      this.name === "darwin" && command === "/usr/bin/python3";
    return [...all.filter((python) => !isApples(python)), ...all.filter(isApples)];
  }

  /** A module of the environment in `folder`, with nothing else on its import path. */
  moduleIn(folder: string, ...args: string[]): Program {
    const python = this.windows ? "Scripts/python.exe" : "bin/python";
    return { command: this.paths.join(folder, python), args: ["-I", "-m", ...args] };
  }

  /**
   * Where environments are built. On Windows the extension's storage will not do: the Store's Python
   * has its own view of AppData, and libraries' paths there come close to the limit of 260 characters.
   */
  servers(storage: string, home: string): string {
    return this.windows ? win32.join(home, ".outrider-servers") : posix.join(storage, "servers");
  }

  /** The program that a setting names. */
  absolute(setting: string, value: string, home: string): string {
    const path = this.unquoted(value).replace(/^~(?=[/\\])/, () => home);
    if (!this.paths.isAbsolute(path))
      throw new Error(`outrider.${setting} must be an absolute path, not ${value}.`);
    if (this.windows && /\.(bat|cmd)$/i.test(path))
      throw new Error(`outrider.${setting} must be an .exe file, not a batch file.`);
    return path;
  }

  holds(folder: string, path: string): boolean {
    const way = this.paths.relative(folder, path);
    return way.split(this.paths.sep)[0] !== ".." && !this.paths.isAbsolute(way);
  }

  /** Windows allows quotes in PATH, and its "Copy as path" adds them. */
  private unquoted(path: string): string {
    return this.windows ? path.replaceAll('"', "") : path;
  }
}
