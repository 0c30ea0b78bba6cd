/** Folders that hold exactly one commit's tree, plus what `setup` and `copy` put there. */
import { join } from "pathe";
import { treeOf } from "../git/commits.ts";
import { readWholeTree } from "../git/whole_tree.ts";
import { sha256 } from "../host/mod.ts";
import type { Sandbox } from "../process/sandbox/sandbox.ts";
import { layoutOf, removeAll } from "./files.ts";
import { Folder, type Wanted } from "./folder.ts";
import { locate, type Location, removeOrphans, workspaceSlots } from "./location.ts";
import { installedState, manifestsAmong, packageFolders } from "./packages.ts";
import {
  type CommandOptions,
  redirectedEnv,
  sandboxIn,
  type SetUpOptions,
  type WorkspaceSettings,
} from "./set_up.ts";
import { takeSlotOf } from "./slots.ts";

const HIDDEN = "the workspace lies below a hidden folder, which some tools skip, and " +
  "STEPWELL_WORKSPACES can name another";

export interface Workspace {
  top: string;
  /** The project's folder in it. */
  root: string;
  /** For every program that runs there: `STEPWELL_SLOT`, `PORT`, and search paths that lead here. */
  env: Record<string, string>;
  /** For every program that runs there, if they are confined. */
  sandbox?: Sandbox;
  /** The tracked files that were changed or deleted since it was made ready, from the top. */
  changedFiles(): Promise<string[]>;
  /** What it may lack, such as the files of a `copy` pattern that matched nothing. */
  notes: string[];
}

export class Workspaces {
  constructor(private readonly codeRoot: string, private readonly settings: WorkspaceSettings) {}

  /** Takes a free workspace or makes one, has it hold this commit, and frees it after `action`. */
  async use<T>(
    commit: string,
    { onRefusal, ...given }: CommandOptions & Pick<Sandbox, "onRefusal">,
    action: (workspace: Workspace) => Promise<T>,
  ): Promise<T> {
    const location = await locate(this.codeRoot);
    const confinement = this.settings.confinement?.();
    const options = { ...given, confinement: confinement && { ...confinement, onRefusal } };
    const wanted = await this.read(commit, location);
    const slot = await takeSlotOf(location, (idle) => {
      const own = idle.filter((slot) => !new Folder(location, slot).loan);
      return own.find((slot) => new Folder(location, slot).fits(wanted)) ?? own.at(-1);
    });
    try {
      options.signal?.throwIfAborted();
      const folder = new Folder(location, slot.number);
      const notes = await folder.prepare(wanted, this.#optionsFor(options, slot.env));
      options.signal?.throwIfAborted();
      const { top } = folder;
      return await action({
        top,
        root: join(top, location.repository.prefix),
        env: { ...redirectedEnv(top, this.codeRoot), ...options.env, ...slot.env },
        sandbox: sandboxIn(top, this.#optionsFor(options, {})),
        changedFiles: () => folder.changedFiles(wanted),
        notes: isHidden(top) && !isHidden(location.repository.top) ? [...notes, HIDDEN] : notes,
      });
    } finally {
      slot.release();
    }
  }

  /** Tears down and removes the workspaces that are not in use. `notes` tell of failed teardowns. */
  async removeIdle(
    { dryRun, ...options }: CommandOptions & { dryRun?: boolean } = {},
  ): Promise<{ removed: string[]; notes: string[] }> {
    const location = await locate(this.codeRoot);
    const result = { removed: [] as string[], notes: [] as string[] };
    for (const number of workspaceSlots(location)) {
      const slot = await takeSlotOf(location, (idle) => idle.find((other) => other === number));
      try {
        const folder = new Folder(location, number);
        if (slot.number !== number || folder.loan?.holder) continue;
        result.removed.push(folder.top);
        if (dryRun) continue;
        result.notes.push(...await folder.tearDown(this.#optionsFor(options, slot.env)));
        removeAll(folder.top);
        removeAll(folder.path);
      } finally {
        slot.release();
      }
    }
    removeOrphans(location.cache);
    return result;
  }

  #optionsFor(options: CommandOptions, env: Record<string, string>): SetUpOptions {
    const { codeRoot, settings } = this;
    return { ...options, codeRoot, settings, env: { ...options.env, ...env } };
  }

  async read(commit: string, { repository, folder }: Location): Promise<Wanted> {
    const { top, prefix } = repository;
    const { setup, copy } = this.settings;
    // What a confined `setup` has installed must never run unconfined.
    const isConfined = !!this.settings.confinement?.();
    const tree = await readWholeTree(repository, commit, {
      downloads: join(folder, "submodules"),
      isUntrusted: isConfined,
    });
    const manifests = manifestsAmong(tree.entries.keys());
    const scripts = setup?.replace(/\bmake\b/g, "Makefile").split(/[\s"';&|<>()=]+/)
      .map((word) => join(prefix, word)) ?? [];
    const files = [...manifests, ...scripts].map((path) => [path, tree.entries.get(path)]);
    const source = setup ??
      packageFolders(top, { manifests, prefix }).map((path) => installedState(top, path));
    return {
      ...tree,
      id: await treeOf(top, tree.parts[0]!.commit),
      layout: layoutOf(tree.entries),
      manifests,
      inputs: await sha256(JSON.stringify([source, copy, files, isConfined])),
    };
  }
}

function isHidden(path: string): boolean {
  return path.includes("/.");
}
