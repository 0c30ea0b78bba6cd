/** The refs below one name, whose commits carry data in their messages. */
import { join } from "pathe";
import { host } from "../host/mod.ts";
import { commitTree } from "./commits.ts";
import type { Repository } from "./repository.ts";
import { gitOutput } from "./run.ts";

/** Git holds the lock of a ref only for a moment. */
const STALE_LOCK_MS = 10_000;

interface RefCommit {
  /** The rest of the ref's name. */
  name: string;
  commit: string;
  parents: string[];
  /** Its message, without the subject. */
  body: string;
}

export async function commitsBelow(top: string, prefix: string): Promise<RefCommit[]> {
  const format = "--format=%(refname)%00%(objectname)%00%(parent)%00%(contents:body)%00";
  const listed = await gitOutput(top, "for-each-ref", format, prefix);
  return Array.from(
    listed.matchAll(/([^\0\n]+)\0(\w+)\0([\w ]*)\0([^\0]*)\0/g),
    ([, ref, commit, parents, body]) => ({
      name: ref!.slice(prefix.length + 1),
      commit: commit!,
      parents: parents!.split(" ").filter(Boolean),
      body: body!,
    }),
  );
}

/** A commit with no files. Its parents go along wherever it is pushed. */
export async function commitMessageAlone(
  top: string,
  message: string,
  parents: readonly string[] = [],
): Promise<string> {
  const tree = await gitOutput({ cwd: top, stdin: "" }, "mktree");
  return await commitTree(top, tree, { parents, message });
}

/** Removes the locks that a killed git has left, which would fail every later fetch. */
export function clearStaleLocks(repository: Repository, prefix: string): void {
  const folder = join(repository.commonFolder, prefix);
  for (const { name, kind } of host.readFolder(folder)) {
    const path = join(folder, name);
    if (kind === "folder") clearStaleLocks(repository, `${prefix}/${name}`);
    else if (name.endsWith(".lock")) {
      if (Date.now() - (host.stat(path)?.modifiedMs ?? Infinity) > STALE_LOCK_MS) host.remove(path);
    }
  }
}
