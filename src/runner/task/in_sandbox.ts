/** The sandbox around a job's worktree. */
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "pathe";
import { StandIn } from "../../git/stand_in.ts";
import type { Worktree } from "../../git/worktree.ts";
import { host } from "../../host/mod.ts";
import { type Confinement, type Sandbox, widened } from "../../process/sandbox/sandbox.ts";
import { attempt } from "../../process/sandbox/tools.ts";
import { tryCommand } from "../../process/try_command.ts";

/** Afterwards the worktree's branch has the commits that were made in the sandbox. */
export async function inSandbox<T>(
  worktree: Worktree,
  confinement: Confinement,
  action: (sandbox: Sandbox) => Promise<T>,
): Promise<T> {
  const { top } = worktree;
  const scratch = mkdtempSync(join(tmpdir(), "stepwell-git-"));
  try {
    const standIn = new StandIn(worktree, scratch);
    await standIn.make();
    const { path, folder } = standIn;
    const sandbox = widened({ ...confinement, top }, {
      standIns: [{ path, folder }],
      read: [join(path, "modules")],
    });
    const result = await action(sandbox);
    const exported = await tryCommand(standIn.exportCommand, { cwd: top, sandbox });
    await standIn.takeBack(exported.stdout);
    return result;
  } finally {
    attempt(() => host.remove(scratch));
  }
}
