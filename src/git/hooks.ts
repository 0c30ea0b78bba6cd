/** Keeps git from starting the user's hooks, and shows them a worktree's work instead. */
import { AsyncLocalStorage } from "node:async_hooks";
import { join, relative } from "pathe";
import { realPath } from "../host/links.ts";
import { host } from "../host/mod.ts";
import { ON_OWN_INDEX } from "./checkout.ts";
import { literalPaths } from "./commits.ts";
import type { Repository } from "./repository.ts";
import { git, gitOutput, hookHold, succeeded } from "./run.ts";

/** What tells husky, lefthook, pre-commit and lint-staged what to run. */
const HOOK_SETTINGS =
  /(?:^|\/)(?:\.husky\/|\.lefthook\/|(?:\.?lefthook(?:-local)?\.\w+|\.pre-commit-config\.ya?ml|\.(?:lintstaged|husky)rc[^/]*|lint-staged\.config\.\w+)$)/;

export interface HooksFolder {
  path: string;
  /** From the top, if it lies among the project's files. */
  inTree?: string;
  /** For each hook that is a link to one of the project's files, that file from the top. */
  linked: Map<string, string>;
}

/** With `isHeld`, no git that the action starts runs a hook. One could start an agent's code. */
export function holdingHooks<T>(isHeld: boolean, action: () => T): T {
  return (hookHold.scope ??= new AsyncLocalStorage()).run(isHeld, action);
}

/** The folder in which git looks for the user's hooks. */
export async function hooksFolder({ top, commonFolder }: Repository): Promise<HooksFolder> {
  const asked = ["--path-format=absolute", "--git-path", "hooks"];
  const path = realPath(
    join(await holdingHooks(false, () => gitOutput(top, "rev-parse", ...asked))),
  );
  const inTree = (real: string) =>
    real.startsWith(`${top}/`) && !real.startsWith(`${realPath(commonFolder)}/`)
      ? relative(top, real)
      : undefined;
  const linked = new Map<string, string>();
  for (const { name, kind } of host.readFolder(path)) {
    const target = kind === "link" && inTree(realPath(join(path, name)));
    if (target) linked.set(name, target);
  }
  return { path, inTree: inTree(path), linked };
}

/** Whether the path, from the top, decides what the hooks do. */
export function isHookFile(path: string, { inTree, linked }: HooksFolder): boolean {
  return HOOK_SETTINGS.test(path) || [...linked.values()].includes(path) ||
    (!!inTree && `${path}/`.startsWith(`${inTree}/`));
}

/** As an alias it runs at the top, and on Windows in git's own shell, just as a hook does. */
export function hookCommand(path: string): string[] {
  return ["git", "-c", "alias.run-hook=!env", "run-hook", `./${path}`];
}

/** Moves the branch back to `base`, so that the work is staged. The `withheld` paths go back too. */
export async function stageOn(
  top: string,
  base: string,
  withheld: readonly string[],
): Promise<void> {
  await gitOutput(top, ...ON_OWN_INDEX, "reset", "--quiet", "--soft", base);
  await restoreFrom(top, base, withheld);
}

export async function restoreFrom(
  top: string,
  base: string,
  paths: readonly string[],
): Promise<void> {
  const { stdin, args } = literalPaths(paths);
  const restore = ["restore", "--staged", "--worktree", `--source=${base}`, ...args];
  if (stdin) await gitOutput({ cwd: top, stdin }, ...ON_OWN_INDEX, ...restore);
}

/**
 * The tree with each staged file as it is now, since a formatter may not stage what it changes. The
 * `withheld` paths are as `head` has them, and the `excluded` ones as `base` has them.
 */
export async function stagedTree(
  top: string,
  { base, head, withheld, excluded }:
    & Record<"base" | "head", string>
    & Record<"withheld" | "excluded", readonly string[]>,
): Promise<string> {
  const list = ["diff-index", "--cached", "--name-only", "-z", "--diff-filter=d", base];
  const { stdout } = succeeded(await git(top, ...ON_OWN_INDEX, ...list));
  const update = ["update-index", "--remove", "-z", "--stdin"];
  await gitOutput({ cwd: top, stdin: stdout }, ...ON_OWN_INDEX, ...update);
  for (const [commit, paths] of [[head, withheld], [base, excluded]] as const) {
    const { stdin, args } = literalPaths(paths);
    if (stdin) {
      await gitOutput({ cwd: top, stdin }, ...ON_OWN_INDEX, "reset", "-q", commit, ...args);
    }
  }
  return await gitOutput(top, ...ON_OWN_INDEX, "write-tree");
}
