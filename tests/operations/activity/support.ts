import { run } from "../../support/project.ts";

export const hoursAgo = (hours) => new Date(Date.now() - hours * 3_600_000);

/** Commits everything as this author, some hours ago. */
export async function commitAs(project, author, { message = "work", hours = 0 } = {}) {
  const date = hoursAgo(hours).toISOString();
  const env = { GIT_AUTHOR_NAME: author, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  await project.git("add", "--all");
  await run("git", ["commit", "--allow-empty", "-qm", message], { cwd: project.root, env });
}

/** Makes a write as this actor, as if some hours ago. */
export function writeAs(project, actorName, command, { hours = 0, ...input }) {
  return project.apply(command, input, { actorName, now: () => hoursAgo(hours) });
}
