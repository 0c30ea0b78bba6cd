/** What `advance` asks of git: the two guards before it, and the archiving after it. */
import { join, relative } from "pathe";
import { StepwellError } from "../base/error.ts";
import { someOf } from "../base/words.ts";
import { currentBranch } from "../git/run.ts";
import { changedPaths, moveTracked } from "../git/working_tree.ts";
import { explainError } from "../host/explain_error.ts";
import { host } from "../host/mod.ts";
import { holdsItems, isPlanFile } from "../plan/format/paths.ts";
import { refusal } from "./errors.ts";
import type { Flow } from "./load.ts";
import { FLOW_FOLDER, HISTORY_FOLDER, reviewStem, specName } from "./paths.ts";

const ARCHIVED_FOLDER = `${HISTORY_FOLDER}/.archived`;
const PATHS_SHOWN = 50;
const OR_SKIP = "or skip the git guards with --allow-dirty.";

/** Refuses unless the milestone is committed, and on a branch of its own. */
export async function guardGit(flow: Flow, defaultBranches: readonly string[]): Promise<void> {
  const branch = await currentBranch(flow.place.root);
  if (typeof branch !== "string" && branch.error.code !== "DETACHED_HEAD") {
    throw refusal(branch.error.message, `Mend that, ${OR_SKIP}`);
  }
  // git says `heads/main` when a tag has that name too.
  const name = typeof branch === "string" ? branch.replace(/^heads\//, "") : undefined;
  if (name !== undefined && defaultBranches.includes(name)) {
    const hint = `Put the work on its own branch with \`git switch -c NAME\`, ${OR_SKIP}`;
    throw refusal(`${name} is a default branch`, hint);
  }
  const dirty = await uncommittedPaths(flow);
  if (dirty.length === 0) return;
  const hint = `Commit the milestone, ${OR_SKIP}`;
  throw refusal(`uncommitted changes in ${someOf(dirty, PATHS_SHOWN)}`, hint);
}

/** Moves a finished milestone's spec and reviews out of the way. A failure is only a warning. */
export async function archiveMilestone(
  { place: { root }, state: { iteration, milestone } }: Flow,
): Promise<{ archived: string[]; warnings: string[] }> {
  const archived: string[] = [];
  const warnings: string[] = [];
  if (!iteration) return { archived, warnings };
  const isOwn = (name: string) =>
    name === specName(iteration, milestone) ||
    (name.startsWith(reviewStem(iteration, milestone)) && name.endsWith(".md"));
  const warn = (what: string, error: unknown) =>
    warnings.push(`could not archive ${what}: ${explainError(error).message}`);
  try {
    const names = host.readFolder(join(root, HISTORY_FOLDER))
      .filter(({ name, kind }) => kind !== "folder" && isOwn(name)).map(({ name }) => name);
    if (names.length > 0) host.makeFolder(join(root, ARCHIVED_FOLDER));
    for (const name of names.sort()) {
      await moveTracked(root, `${HISTORY_FOLDER}/${name}`, `${ARCHIVED_FOLDER}/${name}`)
        .then(() => archived.push(name), (error) => warn(name, error));
    }
  } catch (error) {
    warn(`milestone ${milestone}`, error);
  }
  return { archived, warnings };
}

/** From the repository's top, which may lie above the root. What the flow writes is left out. */
async function uncommittedPaths({ place: { root, path }, state }: Flow): Promise<string[]> {
  const { prefix, paths } = await changedPaths(root).catch((error) => {
    throw error instanceof StepwellError ? refusal(error.message, `Mend that, ${OR_SKIP}`) : error;
  });
  const isOwn = (name: string) =>
    name.startsWith(`${FLOW_FOLDER}/`) || name === relative(root, path) ||
    (state.plan !== undefined && isPlanFile(name) && !holdsItems(name));
  return paths.filter((name) => !(name.startsWith(prefix) && isOwn(name.slice(prefix.length))));
}
