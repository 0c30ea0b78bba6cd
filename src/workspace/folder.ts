/**
 * One workspace on the disk: its files, and beside them what is known of those.
 *
 * From one use to the next, a workspace keeps only what `setup` itself made, and only while none of
 * it has been touched. Whatever a run added goes, even a cache such as `target` or
 * `node_modules/.cache`, since nothing tells which tree it came from. Caches that tools key by
 * content, as npm's, Go's and pip's, lie outside and stay warm. So does the packages' bytecode.
 *
 * Installed packages serve every tree with the same manifests. But a `setup` that made any other
 * file, or installed a copy of a local folder, may have built from the source. It serves that one
 * tree alone, and runs again for the next.
 */
import { basename, join } from "pathe";
import { changedSince, type Checkout, checkOut, lendRepository } from "../git/checkout.ts";
import type { WholeTree } from "../git/whole_tree.ts";
import { host, sha256 } from "../host/mod.ts";
import { replaceFile } from "../host/replace_file.ts";
import type { Confinement } from "../process/sandbox/sandbox.ts";
import {
  type Inventory,
  type Layout,
  readRecord,
  signatureOf,
  sweepKept,
  sweepTree,
  takeInventory,
} from "./files.ts";
import { loanIn, type LoanRecord, type Location } from "./location.ts";
import { holdsSource, IN_PACKAGES, packageFolders } from "./packages.ts";
import { copyFiles, install, type SetUpOptions, tearDown } from "./set_up.ts";

/** The tree that a workspace is to hold. */
export interface Wanted extends WholeTree {
  id: string;
  layout: Layout;
  manifests: string[];
  /** A hash of all that decides which packages it gets. */
  inputs: string;
}

/** What a workspace was set up for. It has no `inputs` while `setup` has begun and not succeeded. */
interface SetUpRecord {
  inputs?: string;
  /** Set if `setup` may have built from this tree's source. */
  onlyTree?: string;
  notes?: string[];
  /** That of `setup`, and so of `teardown`, whoever runs it. */
  confinement?: Confinement;
}

export class Folder {
  readonly path: string;
  readonly top: string;
  readonly loan: LoanRecord | undefined;

  constructor(private readonly location: Location, slot: number) {
    this.path = join(location.folder, String(slot));
    this.loan = loanIn(this.path);
    // Tools such as Docker Compose name things after the folder, so each has its own name.
    this.top = this.loan?.top ?? join(this.path, `${basename(location.folder)}-${slot}`);
  }

  get #record(): SetUpRecord | undefined {
    return readRecord(join(this.path, "setup.json"));
  }

  fits({ inputs, id }: Wanted): boolean {
    const record = this.#record;
    return record?.inputs === inputs && (record.onlyTree ?? id) === id;
  }

  /** Gives the workspace's notes. */
  async prepare(wanted: Wanted, options: SetUpOptions): Promise<string[]> {
    host.makeFolder(this.path);
    const notes: string[] = [];
    if (!await this.#reuse(wanted)) {
      notes.push(...await this.tearDown(options));
      await this.#hold(wanted, await this.#setUp(wanted, options));
    }
    const copy = await copyFiles(this.top, options);
    return [...notes, ...this.#record?.notes ?? [], ...copy.notes];
  }

  async tearDown(options: SetUpOptions): Promise<string[]> {
    const record = this.#record;
    const failure = record &&
      await tearDown(this.top, { ...options, confinement: record.confinement });
    host.remove(join(this.path, "setup.json"));
    return failure ? [failure] : [];
  }

  markConfined(confinement: Confinement): void {
    if (this.#record && !this.#record.confinement) this.#save("setup.json", { confinement });
  }

  async changedFiles(wanted: Wanted): Promise<string[]> {
    const changed = (await this.#checkouts(wanted)).map(async (checkout, at) =>
      (await changedSince(checkout)).map((path) => wanted.parts[at]!.prefix + path)
    );
    return (await Promise.all(changed)).flat();
  }

  async #reuse(wanted: Wanted): Promise<boolean> {
    const stored = this.fits(wanted) &&
      readRecord<[string, string][]>(join(this.path, "installed.json"));
    return !!stored && await this.#hold(wanted, new Map(stored), { isReused: true });
  }

  /** Gives what it installed. */
  async #setUp(wanted: Wanted, options: SetUpOptions): Promise<Inventory> {
    const { top } = this;
    await this.#hold(wanted, new Map());
    const { copied } = await copyFiles(top, options);
    const copies = new Map(
      copied.map((path) => [path, signatureOf(host.linkStat(`${top}/${path}`))]),
    );
    const { confinement } = options;
    this.#save("setup.json", { confinement });
    const notes = await install(top, wanted.manifests, options);

    const installed = takeInventory(top, wanted.layout);
    // Each use gets fresh copies. One that `setup` has edited is its own, and so are packages.
    const made = [...installed.keys()].filter((path) => !IN_PACKAGES.test(path));
    const files = made.filter((path) => host.linkStat(`${top}/${path}`)?.kind !== "folder");
    for (const path of files) if (installed.get(path) === copies.get(path)) installed.delete(path);
    const { prefix } = this.location.repository;
    const isBuilt = files.some((path) => installed.has(path)) ||
      options.settings.setup && holdsSource(top, packageFolders(top, { ...wanted, prefix }));
    this.#save("installed.json", [...installed]);
    this.#save("setup.json", {
      inputs: wanted.inputs,
      notes,
      confinement,
      ...isBuilt && { onlyTree: wanted.id },
    });
    return installed;
  }

  /** Leaves the tree, a fresh `.git` and the `kept` files, alone. Gives false if one had changed. */
  async #hold(wanted: Wanted, kept: Inventory, { isReused = false } = {}): Promise<boolean> {
    const [stamp, { layout, parts }] = [join(this.path, "ready"), wanted];
    const checkouts = await this.#checkouts(wanted);
    const hasSameIndexes = this.#keepOnlyIndexes(checkouts);
    const left = isReused && hasSameIndexes && readRecord<Record<string, number>>(stamp);
    const contents = {
      layout,
      kept,
      readyMs: host.stat(stamp)?.modifiedMs ?? 0,
      leftFolders: left ? new Map(Object.entries(left)) : undefined,
    };
    const inodes = sweepTree(this.top, contents);
    const [isIntact] = await Promise.all([sweepKept(this.top, contents), checkOutAll(checkouts)]);
    for (const [path, inode] of inodes) {
      if (inode === 0) inodes.set(path, host.linkStat(`${this.top}/${path}`)?.inode ?? 0);
    }
    const gitFolders = parts.map(({ prefix }) => [`${prefix}.git`, 0]);
    this.#save("ready", Object.fromEntries([...inodes, ...gitFolders]));
    return isIntact;
  }

  /** Gives whether it had just those. */
  #keepOnlyIndexes(checkouts: readonly Checkout[]): boolean {
    const folder = join(this.path, "indexes");
    const present = host.readFolder(folder).map(({ name }) => join(folder, name));
    const others = present.filter((path) => !checkouts.some(({ index }) => index === path));
    for (const path of others) host.remove(path);
    return others.length === 0 && present.length === checkouts.length;
  }

  #checkouts({ parts, entries }: Wanted): Promise<Checkout[]> {
    // Git writes a file again when its blob changes, but not when its attributes do.
    const attributes = [...entries.keys()].filter((path) => path.endsWith(".gitattributes"))
      .sort().map((path) => [path, entries.get(path)]);
    return Promise.all(parts.map(async ({ prefix, commit, gitFolder }) => {
      // It silently misreads the index of a repository with longer IDs.
      const name = await sha256(`${prefix}\0${commit.length}\0${attributes}`);
      const index = join(this.path, "indexes", name.slice(0, 12));
      return { commit, gitFolder, folder: join(this.top, prefix.slice(0, -1)), index };
    }));
  }

  #save(name: string, record: SetUpRecord | unknown[]): void {
    replaceFile(join(this.path, name), JSON.stringify(record));
  }
}

/** A submodule's folder comes with the checkout before it. */
async function checkOutAll(checkouts: readonly Checkout[]): Promise<void> {
  for (const checkout of checkouts) {
    await checkOut(checkout);
    await lendRepository(checkout);
  }
}
