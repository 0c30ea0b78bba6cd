import { relative } from "pathe";
import { changesBetween, filesWithNewMarkers, type PathChange, treeOf } from "../../git/commits.ts";
import { CASES_FOLDER, PIPELINE_FILE } from "../../pipeline/layout.ts";
import { isPlanFile } from "../../plan/format/paths.ts";
import type { Item } from "../../plan/item/item.ts";
import { WORK_FILE } from "../../proof/work_file.ts";
import { heldItem } from "../plan/held_item.ts";
import { ended, failed, type Outcome } from "../state/machine.ts";
import type { Task } from "../task/task.ts";
import { prove } from "../worktree/checks.ts";
import { conflictIn } from "../worktree/files.ts";
import { keepWork } from "../worktree/keep_work.ts";
import { noteTakenStash } from "../worktree/stash.ts";

/** What decides whether work is sound, and where the plan is. No agent may have the last word on it. */
const GUARDED = [PIPELINE_FILE, CASES_FOLDER, WORK_FILE, ".stepwell/config.json"];
const SUBMODULE = "160000";

/** Commits the agent's work, and judges it. */
export async function checkStage(task: Task): Promise<Outcome> {
  const disorder = await keepWork(task);
  if (disorder) {
    return failed(
      "history",
      `the agent ${disorder}`,
      "That attempt was taken back. Stay on your branch, and leave merging to stepwell.",
    );
  }
  if (task.job.isGivenUp) return ended("blocked", "the agent says that it cannot go on");
  const { top } = task.worktree;
  const { base, head, conflicts, refusedTree, setback } = task.job;
  const [tree, changes, marked] = await Promise.all([
    treeOf(top, head!),
    changesBetween(top, base!, head!),
    filesWithNewMarkers(top, base!, head!),
  ]);
  const { item } = await heldItem(task);
  const unsettled = marked.filter((path) => conflicts?.includes(path));
  if (unsettled.length > 0) return conflictIn(unsettled);
  await noteTakenStash(task, changes);
  const concern = concernAbout(task, { item, changes, marked });
  if (concern && changes.length > 0) return ended("parked", `${concern}; its checks have not run`);
  // Ticking is all that open criteria ask for, and a low verdict may be answered with a reason.
  const asksForEdit = setback?.kind !== "criteria" && setback?.kind !== "verdict";
  if (changes.length === 0 || (tree === refusedTree && asksForEdit)) {
    const earlier = setback?.kind === "unchanged"
      ? setback.details
      : setback && [`Before that, ${setback.cause}`, setback.details].filter(Boolean).join("\n\n");
    const cause = `the agent changed nothing${earlier ? `. ${earlier.split("\n")[0]}` : ""}`;
    return concern ? ended("parked", concern) : failed("unchanged", cause, earlier);
  }

  const outcome = await prove(task, item);
  const setbackNow = outcome.type === "failed" ? outcome : openCriteria(item);
  task.update({ conflicts: undefined, refusedTree: setbackNow && tree });
  return setbackNow ?? outcome;
}

function concernAbout(
  { job, worktree, root }: Task,
  { item, changes, marked }: { item: Item; changes: PathChange[]; marked: string[] },
): string | undefined {
  const paths = changes.map(({ path }) => relative(root, `${worktree.top}/${path}`));
  const guarded = paths.find((path) =>
    GUARDED.some((name) =>
      `${path}/`.toLowerCase().startsWith(`${name}/`) || name.startsWith(`${path}/`)
    )
  );
  const foreign = changes.find(({ path, before }) => before && isOfAnyProject(path));
  if (guarded ?? foreign) return `it changes ${guarded ?? foreign!.path}`;
  if (job.checks?.some((name) => !item.checks.includes(name))) return "its Check was narrowed";
  const submodule = changes.find(({ after }) => after?.mode === SUBMODULE);
  if (submodule) return `${submodule.path} is a repository of its own, whose files would not land`;
  return marked.length > 0 ? `it adds conflict markers to ${marked[0]}` : job.concern;
}

/** A repository may hold other projects, each with its own plan and checks. */
function isOfAnyProject(path: string): boolean {
  if (/(?:^|\/)_*(?:tests?|fixtures?|testdata)_*\//.test(path)) return false;
  const ends = path.split("/").map((_, at, names) => names.slice(at).join("/"));
  return ends.some((end) =>
    isPlanFile(end) || GUARDED.some((name) => `${end}/`.startsWith(`${name}/`))
  );
}

function openCriteria({ criteria }: Item): Outcome | undefined {
  const open = criteria.filter(({ done }) => !done);
  if (open.length === 0) return undefined;
  return failed(
    "criteria",
    `the checks pass, but ${open.length} of ${criteria.length} criteria are not ticked`,
    open.map(({ number, text }) => `${number}. ${text}`).join("\n"),
  );
}
