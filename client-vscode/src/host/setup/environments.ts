/**
 * The Python environments in the extension's storage.
 *
 * Each attempt builds in a folder of its own, which counts only once it is marked. So two windows
 * need no lock, and an interrupted attempt leaves nothing that could be taken for a server.
 */

import { existsSync } from "node:fs";
import { mkdtemp, readdir, rm, stat, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";

const MARK = "ready";
const DAY = 24 * 60 * 60 * 1000;

export class Environments {
  constructor(
    private readonly root: string,
    /** Identifies what is installed. */
    private readonly build: string,
    private readonly works: (folder: string) => Promise<boolean>,
  ) {}

  async find(): Promise<string | undefined> {
    for (const name of (await readdir(this.root)).sort()) {
      const folder = join(this.root, name);
      const marked = name.startsWith(`${this.build}-`) && existsSync(join(folder, MARK));
      if (marked && (await this.works(folder))) {
        await utimes(folder, new Date(), new Date());
        return folder;
      }
    }
    return undefined;
  }

  async create(fill: (folder: string) => Promise<void>): Promise<string> {
    const folder = await mkdtemp(join(this.root, `${this.build}-`));
    try {
      await fill(folder);
    } catch (error) {
      await remove(folder);
      throw error;
    }
    const other = await this.find();
    await (other ? remove(folder) : writeFile(join(folder, MARK), ""));
    return other ?? folder;
  }

  /** Spares what another window may still be building or running. */
  async prune(): Promise<void> {
    for (const name of await readdir(this.root)) {
      const folder = join(this.root, name);
      const days = (Date.now() - (await stat(folder)).mtimeMs) / DAY;
      if (days > (existsSync(join(folder, MARK)) ? 30 : 1)) await remove(folder);
    }
  }
}

function remove(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 });
}
