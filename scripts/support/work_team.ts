/** A throwaway team for `stepwell work --push`: a remote with a shared plan, and machines. */
import { join } from "pathe";
import { Project } from "../../src/mod.ts";
import { run } from "./programs.ts";
import { createWorkProject, type WorkProject } from "./work_project.ts";

interface Machine {
  /** Holds all that the machine has. */
  folder: string;
  clone: string;
  env: Record<string, string>;
}

/** Makes a bare repository at `remote`, whose plan is shared. */
export async function createWorkRemote(remote: string, project: WorkProject): Promise<void> {
  const cwd = `${remote}-first`;
  const git = (...args: string[]) => run(["git", ...args], { cwd });
  await createWorkProject(cwd, project);
  await git("init", "--quiet", "--bare", "--initial-branch=main", remote);
  await git("remote", "add", "origin", remote);
  await git("push", "--quiet", "--set-upstream", "origin", "main");
  await new Project(cwd).call("team init", { dryRun: false });
  await git("add", "--all");
  await git("commit", "--quiet", "--no-verify", "--message=Share the plan");
  await git("push", "--quiet");
}

export async function createMachine(folder: string, url: string): Promise<Machine> {
  const clone = join(folder, "clone");
  const user = ["user.name=Demo", "user.email=demo@example.invalid", "commit.gpgSign=false"];
  await run(["git", "clone", "--quiet", ...user.flatMap((pair) => ["-c", pair]), url, clone]);
  const env = {
    STEPWELL_WORKTREES: join(folder, "worktrees"),
    STEPWELL_WORKSPACES: join(folder, "workspaces"),
  };
  return { folder, clone, env };
}

/** The IDs of the items on the remote's trunk, once for each of their commits. */
export async function landedOn(remote: string): Promise<string[]> {
  const { stdout } = await run(["git", "log", "--format=%s", "main"], { cwd: remote });
  return stdout.match(/^H\d+/gm) ?? [];
}
