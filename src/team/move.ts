/** Moving a plan from the code's tree to its own branch, and back. */
import { quote, StepwellError, usageError } from "../base/error.ts";
import { findRepository } from "../git/repository.ts";
import { resolveCommit } from "../git/run.ts";
import { isLink } from "../host/links.ts";
import { host, nativePath } from "../host/mod.ts";
import { dirname, join } from "../host/path.ts";
import { readText } from "../host/text_file.ts";
import { changeBetween, type FileChange } from "../markdown/edit.ts";
import { refuseConflicts } from "../plan/edit/revision.ts";
import { ARCHIVE_FOLDER } from "../plan/format/paths.ts";
import type { Snapshot } from "../plan/merge/plan_merge.ts";
import { transactHere } from "../store/journal/transaction.ts";
import { readPlan } from "../store/plan/load.ts";
import type { Folders } from "../store/plan/location.ts";
import {
  BRANCH_FILE,
  type BranchFacts,
  branchFacts,
  changesBetween,
  digestOf,
  isConflictFile,
  readCopy,
  readPlanFiles,
} from "../store/shared/files.ts";
import { type LocalCopy, withLocalCopy } from "../store/shared/local_copy.ts";
import { problemError } from "../store/shared/problems.ts";
import { writeLink } from "../store/shared/refresh.ts";
import { PATIENTLY, Remote, unknownRemote } from "../store/shared/remote.ts";
import { Sender } from "../store/shared/send.ts";
import {
  CONFIG_FILE,
  DEFAULT_SETTINGS,
  isPlainName,
  readConfig,
  type SharedPlan,
  sharedPlanFrom,
  type TeamSettings,
} from "../store/sharing.ts";
import { oldEdits, withPlainLineEnds } from "./old_copy.ts";
import { trunkName } from "./trunk.ts";

/** What a move does to the code's tree. */
export interface Move {
  plan: SharedPlan;
  changes: FileChange[];
}

export async function sharePlan(
  { codeRoot, shared }: Folders,
  { apply, ...given }: { remote?: string; branch?: string; trunk?: string; apply: boolean },
): Promise<Move> {
  if (shared?.isConfigured || (shared && given.branch && given.branch !== shared.branch)) {
    throw new StepwellError("ALREADY_SHARED", `the plan is shared already, on ${shared.branch}`, {
      hint: "`stepwell team status` shows it, and `stepwell team leave` brings it back.",
    });
  }
  const plan = await planFor(codeRoot, { ...shared, ...definedIn(given) });
  const { remote, branch, trunk } = plan;
  const planned = (files: Snapshot) => [
    ...changesBetween(files, new Map(), `move to ${branch}`),
    configChange(codeRoot, { remote, branch, trunk }),
  ];
  if (!apply) return { plan, changes: planned(wholePlan(codeRoot)) };
  // Under the tree's lock, so that no write slips in between the push and the removal.
  const changes = await withLocalCopy(
    plan,
    PATIENTLY,
    (copy) =>
      transactHere(codeRoot, async (commit) => {
        const files = wholePlan(codeRoot);
        await publish(codeRoot, files, copy);
        writeLink(plan, { isShared: true });
        commit(planned(files), { summary: "team init", transient: true });
        return planned(files);
      }),
  );
  for (const folder of [ARCHIVE_FOLDER, dirname(ARCHIVE_FOLDER)]) {
    if (host.readFolder(join(codeRoot, folder)).length === 0) host.remove(join(codeRoot, folder));
  }
  return { plan, changes };
}

export async function leavePlan(
  codeRoot: string,
  plan: SharedPlan,
  { apply }: { apply: boolean },
): Promise<Move> {
  if (await oldEdits(codeRoot, plan)) throw editedOldCopy();
  const planned = () => {
    refuseOpenConflicts(plan);
    return [
      ...changesBetween(readPlanFiles(codeRoot), readPlanFiles(plan.folder), `from ${plan.branch}`),
      configChange(codeRoot, undefined),
    ].filter(({ before, after }) => before !== after);
  };
  if (!apply) return { plan, changes: planned() };
  return await withLocalCopy(plan, PATIENTLY, async (copy) => {
    const sender = new Sender(copy);
    let problem = await copy.pull();
    // The mark stops the others, so that no write arrives after the files are taken.
    while (!problem && !copy.state.hasLeft) {
      const before = await copy.gather();
      refuseOpenConflicts(plan);
      const facts = { ...branchFacts(before.get(BRANCH_FILE))!, hasLeft: true };
      const after = new Map([...before, [BRANCH_FILE, jsonText(facts)]]);
      const message = "move the plan back to the code";
      const commit = await copy.makeCommits([{ message, files: changesBetween(before, after) }]);
      const outcome = await sender.push(commit);
      if (outcome === "pushed") {
        await copy.moveTo(commit, [before, after], { base: commit, hasLeft: true });
      } else if (outcome !== "again") problem = outcome;
    }
    // With the branch gone, this copy is all there is.
    if (problem && problem.kind !== "deleted") throw problemError(plan, problem);
    const changes = planned();
    await transactHere(
      codeRoot,
      (commit) => commit(changes, { summary: "team leave", transient: true }),
    );
    writeLink(plan, { isShared: false });
    return { plan, changes };
  });
}

async function planFor(codeRoot: string, given: Partial<TeamSettings>): Promise<SharedPlan> {
  const repository = host.stat(codeRoot) && findRepository(codeRoot);
  if (!repository) {
    throw new StepwellError("NOT_A_GIT_REPO", "the project is in no git repository", {
      hint: "A shared plan lives on a branch of a git remote. Run this in a clone.",
    });
  }
  const settings = { ...DEFAULT_SETTINGS, ...given };
  for (const name of [settings.remote, settings.branch, settings.trunk ?? "main"]) {
    if (isPlainName(name)) continue;
    throw usageError(
      `invalid name ${quote(name)}`,
      "Use letters, digits, and . _ - / between them.",
    );
  }
  const plan = sharedPlanFrom(settings, repository, true);
  const remote = new Remote(plan, PATIENTLY);
  const { remote: name } = await remote.connection();
  if (given.remote && given.remote !== name) throw unknownRemote(given.remote);
  return { ...plan, remote: name, trunk: await trunkName(plan, remote) };
}

function wholePlan(codeRoot: string): Snapshot {
  refuseConflicts(readPlan(codeRoot));
  const files = readPlanFiles(codeRoot);
  const link = [...files.keys()].find((path) => isLink(join(codeRoot, path)));
  if (link === undefined) return files;
  throw new StepwellError("NOT_A_FILE", `cannot move ${link}: it is a link`, {
    hint: "Nothing was changed. Put the file itself in its place first.",
  });
}

/** Pushes the files, unless an earlier `team init` has. Afterwards the copy is in step. */
async function publish(codeRoot: string, files: Snapshot, copy: LocalCopy): Promise<void> {
  const { plan } = copy;
  const fetched = await copy.remote.fetch();
  if ("kind" in fetched) throw problemError(plan, fetched);
  const { tip } = fetched;
  const before = tip ? await copy.filesAt(tip) : new Map<string, string>();
  const earlier = branchFacts(before.get(BRANCH_FILE));
  const project = plan.repository.prefix;
  if (tip ? earlier?.project !== project : plan.branch === plan.trunk) throw branchInUse(plan);
  if (tip && !earlier?.hasLeft) {
    const problem = await copy.pull(fetched);
    if (problem) throw problemError(plan, problem);
    if (await oldEdits(codeRoot, plan)) throw editedOldCopy();
    return;
  }
  const from = await resolveCommit(codeRoot, "HEAD");
  const facts: BranchFacts = {
    version: 1,
    project,
    from,
    digest: await digestOf(withPlainLineEnds(files)),
  };
  const after = new Map([...files, [BRANCH_FILE, jsonText(facts)]]);
  const message = "share the plan";
  const commit = tip
    ? await copy.makeCommits([{ message, files: changesBetween(before, after) }], tip)
    : await copy.keep("head", after, message);
  const pushed = await copy.remote.push(commit, tip);
  if (pushed !== "pushed") {
    const kind = pushed.failure === "refused" || pushed.failure === "overtaken"
      ? "refused"
      : "unreachable";
    throw problemError(plan, { kind, message: pushed.message });
  }
  const now = Date.now();
  const state = { base: commit, askedAt: now, fetchedAt: now, hasLeft: false, problem: undefined };
  await copy.moveTo(commit, [readCopy(plan.folder), after], state);
}

/** Other settings in the file stay. */
function configChange(codeRoot: string, team: Partial<TeamSettings> | undefined): FileChange {
  const path = join(codeRoot, CONFIG_FILE);
  const text = jsonText({ ...readConfig(path), team });
  const description = team ? "name the plan's branch" : "forget the plan's branch";
  const after = text === "{}\n" ? undefined : text;
  return changeBetween({ path: CONFIG_FILE, description, before: readText(path), after });
}

function refuseOpenConflicts({ folder }: SharedPlan): void {
  const path = [...readCopy(folder).keys()].find(isConflictFile);
  if (!path) return;
  throw new StepwellError(
    "OPEN_CONFLICT",
    `${nativePath(join(folder, path))} holds an edit that was set aside`,
    {
      hint:
        "Put into the plan what should stay, and delete that file. `stepwell team status` lists them all.",
    },
  );
}

function jsonText(value: object): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}

function definedIn<T extends object>(values: T): Partial<T> {
  return Object.fromEntries(
    Object.entries(values).filter(([, value]) => value !== undefined),
  ) as Partial<T>;
}

function editedOldCopy(): StepwellError {
  return new StepwellError(
    "OLD_COPY_EDITED",
    "this branch's own copy has edits that the shared plan lacks",
    {
      hint: "Take them in first, with `stepwell team sync --take-edits --apply`.",
    },
  );
}

function branchInUse({ branch }: SharedPlan): StepwellError {
  return new StepwellError("BRANCH_IN_USE", `the branch ${branch} holds something else`, {
    hint: "Nothing was changed. Give this plan a branch of its own with --branch.",
  });
}
