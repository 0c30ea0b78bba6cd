/**
 * A repository that stands in for a worktree's own while a confined program works there. It borrows
 * the objects, so the program can use all of git and yet change nothing of the user's.
 *
 * Git runs what a repository's settings tell it to. So no unconfined git opens the stand-in once it
 * has been lent: a script in the sandbox packs the commits, and only that data comes back.
 */
import { join } from "pathe";
import { absolutePath, host } from "../host/mod.ts";
import { readText } from "../host/text_file.ts";
import { lendRepository, ON_OWN_INDEX } from "./checkout.ts";

import { unfinishedIn } from "./repository.ts";
import { git, gitLines, gitOutput } from "./run.ts";
import type { Worktree } from "./worktree.ts";

/** Prints the commit, the index's tree and the branch, and packs what is new since `$1`. */
const EXPORT = `head=$(git rev-parse --verify HEAD) || exit
tree=$(git write-tree || git rev-parse HEAD^{tree})
printf '%s\\n' "$head" "$tree" "^$1" | git pack-objects -q --revs --local --stdout > "$2" &&
echo "$head $tree $(git symbolic-ref --quiet HEAD)"`;
const PACK = "export.pack";

export class StandIn {
  /** Where the program must find it. */
  readonly path: string;
  readonly folder: string;
  #start = "";

  /** `scratch` is an empty folder, which the caller removes. */
  constructor(private readonly worktree: Worktree, private readonly scratch: string) {
    this.path = worktree.gitFolder!;
    this.folder = join(scratch, ".git");
  }

  async make(): Promise<void> {
    const { top, branch } = this.worktree;
    const commit = this.#start = await gitOutput(top, "rev-parse", "HEAD");
    const index = join(this.path, "index");
    await lendRepository({ gitFolder: this.path, commit, folder: this.scratch, index });
    host.writeFile(join(this.folder, "HEAD"), `ref: refs/heads/${branch}\n`);
    // A filter needs the real repository. Stepwell's own commit of the files goes through it.
    const config = readText(join(this.folder, "config"))!.replace(/^\[filter .*\n.*\n/gm, "");
    host.writeFile(join(this.folder, "config"), `${config}[gc]\n\tauto = 0\n`);
  }

  /** To be run in the sandbox, once the program has ended. */
  get exportCommand(): string[] {
    return ["sh", "-c", EXPORT, "export", this.#start, join(this.path, PACK)];
  }

  /** Leaves the real worktree as the program would have. `printed` is the export's output. */
  async takeBack(printed: string): Promise<void> {
    const { top, branch } = this.worktree;
    const [, head, tree, ref] = /^([\da-f]{40,64}) ([\da-f]{40,64}) (.*)$/.exec(printed.trim()) ??
      [];
    const isFile = host.readFolder(this.folder)
      .some(({ name, kind }) => name === PACK && kind === "file");
    // Its files are its work, whatever has become of its commits.
    if (!head || !isFile) return;
    const unpack = ["-c", 'git unpack-objects -q --strict < "$1"', "sh", join(this.folder, PACK)];
    if ((await host.run("sh", unpack, { cwd: top })).code !== 0) return;
    const target = ref === `refs/heads/${branch}` ? [ref] : ["--no-deref", "HEAD"];
    await git(top, ...ON_OWN_INDEX, "update-ref", ...target, head);
    await git(top, ...ON_OWN_INDEX, "read-tree", "--reset", "-i", "--no-recurse-submodules", tree!);
    if (unfinishedIn(this.folder)) host.writeFile(join(this.path, "MERGE_HEAD"), `${head}\n`);
  }
}

/** The folders of objects that a repository lent from this one reads. */
export function objectFolders(gitFolder: string): string[] {
  const own = join(gitFolder, "objects");
  const borrowed = readText(join(own, "info/alternates"))?.match(/^[^#\n].*/gm) ?? [];
  const modules = (folder: string): string[] =>
    host.readFolder(folder).filter(({ kind }) => kind === "folder").flatMap(({ name }) =>
      (host.stat(join(folder, name, "HEAD")) ? objectFolders : modules)(join(folder, name))
    );
  const others = borrowed.map((path) => absolutePath(path, own));
  return [own, ...others, ...modules(join(gitFolder, "modules"))];
}

/** A setting that makes git run a file of the worktree that it works in, and that file. */
export async function settingThatRunsFiles(top: string): Promise<string[] | undefined> {
  const commands =
    "^(filter\\..*\\.(clean|smudge|process)|merge\\..*\\.driver|diff\\..*\\.textconv)$";
  for (const line of await gitLines(top, "config", "--get-regexp", commands)) {
    const [key, ...words] = line.split(/[\s"';&|<>()]+/);
    const file = words.find((word) =>
      /^[\w.][\w./-]*$/.test(word) && !word.startsWith(".git/") &&
      host.stat(join(top, word))?.kind === "file"
    );
    if (file) return [key!, file];
  }
  return undefined;
}
