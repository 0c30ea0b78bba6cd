/** An agent's `git stash pop` can take the user's entry, which must not land as its work. */
import type { PathChange } from "../../git/commits.ts";
import { stashedPaths, stashes } from "../../git/stashes.ts";
import type { Task } from "../task/task.ts";

export async function rememberStash(task: Task): Promise<void> {
  const entries = await stashes(task.run.folder.repository.top);
  if (entries.length === 0) return;
  task.update({ stashes: [...new Set([...task.job.stashes ?? [], ...entries])] });
}

/** Raises a concern if an entry has gone, and the work changes one of its files. */
export async function noteTakenStash(task: Task, changes: readonly PathChange[]): Promise<void> {
  if (!task.job.stashes) return;
  const { top } = task.run.folder.repository;
  const left = await stashes(top);
  let { concern } = task.job;
  for (const commit of task.job.stashes.filter((entry) => !left.includes(entry))) {
    const paths = new Set(await stashedPaths(top, commit));
    const taken = changes.find(({ path }) => paths.has(path));
    if (!taken) continue;
    concern = `the agent may have taken ${taken.path} from your stash, ` +
      `which \`git stash store ${commit.slice(0, 12)}\` puts back`;
  }
  task.update({ concern, stashes: undefined });
}
