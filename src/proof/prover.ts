/** Takes a base, the work on it and some checks, and gives the evidence. */
import { basename } from "pathe";
import { treeOf } from "../git/commits.ts";
import { entriesIn } from "../git/listing.ts";
import type { Repository } from "../git/repository.ts";
import { snapshotFolder } from "../git/scratch_commits.ts";
import { ignoredPaths } from "../git/working_tree.ts";
import { loadRun } from "../pipeline/records/runs.ts";
import { readWrites } from "../pipeline/tree/step_writes.ts";
import { repositoryOf } from "../workspace/location.ts";
import { IN_PACKAGES } from "../workspace/packages.ts";
import type { WorkspaceSettings } from "../workspace/set_up.ts";
import { Workspaces } from "../workspace/workspaces.ts";
import { type Change, readChange, type Variant } from "./change.ts";
import { type CheckDefinitions, definitionsAt, definitionsIn } from "./changed_checks.ts";
import type { Evidence, Trial } from "./evidence.ts";
import { proveFolder } from "./folder_runs.ts";
import { trialOf, type TrialRequest, Trials } from "./trials.ts";
import { type FirstRun, judge, type Judgement, judgeUnseen, type Lab } from "./verdict.ts";
import { readWorkspaceSettings } from "./work_file.ts";

interface Work {
  /** The commit that it started from. */
  base: string;
  commit: string;
  steps: readonly string[];
}

interface ProofOptions extends Omit<TrialRequest, "commit" | "pipeline" | "steps"> {
  /** Makes no run but the first. */
  isQuick?: boolean;
}

/** What tools leave in a folder, and no test depends on. */
const LITTER =
  /(?:^|\/)(?:\.stepwell\/local|__pycache__|\.\w*_?cache|\.nyc_output|\.?coverage|target|\.idea|\.vscode|\.DS_Store)(?:\/|$)|\.(?:log|pyc)$/;
/** A test that asks where it runs, or looks for a folder, which git does not record if empty. */
const ASKS_FOR_PLACE = /cwd\(|Getwd|current_dir|STEPWELL_|\bgit\b|exists(?:Sync)?\(|is_?dir/i;

export class Prover {
  readonly repository: Repository;
  readonly trials: Trials;

  constructor(readonly codeRoot: string, settings?: WorkspaceSettings) {
    this.repository = repositoryOf(codeRoot);
    const workspaces = new Workspaces(codeRoot, settings ?? readWorkspaceSettings(codeRoot));
    this.trials = new Trials(codeRoot, workspaces);
  }

  /** Every run is made in a workspace, with the pipeline that the commit has. */
  async proveCommit(work: Work, options: ProofOptions = {}): Promise<Evidence> {
    const { commit, steps } = work;
    const tree = await treeOf(this.codeRoot, commit);
    if (steps.length === 0) return { steps, tree, failures: [] };
    const pipeline = await definitionsAt(this.repository, commit);
    const trial = await this.trials.of({ ...options, commit, pipeline, steps });
    if (trial.failures.length > 0) return { steps, tree, failures: trial.failures };
    const change = await this.changeOf(work, pipeline);
    const first = { trial, place: "exact" as const };
    const judgement = await this.#judge(change, first, { ...options, pipeline, steps });
    return { ...evidenceOf(trial, change, judgement), tree };
  }

  /** `shown` is what the first run has shown in the person's folder. Gives that folder's snapshot too. */
  async proveBeyondFolder(
    shown: Evidence,
    base: string,
    options: ProofOptions = {},
  ): Promise<{ evidence: Evidence; snapshot: string }> {
    const { codeRoot: root } = this;
    const { steps, citation } = shown;
    const runs = citation!.runs.map(({ id }) => loadRun(root, id));
    const trial = { ...trialOf({ root, runs }, steps), runs: citation!.runs };
    const snapshot = await snapshotFolder(root);
    const work = { base, commit: snapshot, steps };
    const { evidence, failsInWorkspace } = await this.judgeFolder(work, trial, options);
    // The folder may have been edited while its run was under way.
    const again = failsInWorkspace &&
      await proveFolder(root, steps, () => options, { isAfresh: true });
    return { evidence: again && !again.citation ? again : evidence, snapshot };
  }

  /** Judges work that has passed in the person's folder, of which `work.commit` is a snapshot. */
  async judgeFolder(
    work: Work,
    trial: Trial,
    options: ProofOptions = {},
  ): Promise<{ evidence: Evidence; failsInWorkspace?: boolean }> {
    const pipeline = definitionsIn(this.codeRoot);
    const change = await this.changeOf(work, pipeline);
    const first: FirstRun = {
      trial,
      place: "folder",
      mayOweToPlace: !options.isQuick && await this.#holdsMoreThan(work.commit, change),
      mayHaveChanged: readWrites(this.codeRoot).some(({ before }) => before !== undefined),
    };
    const judgement = await this.#judge(change, first, { ...options, pipeline, steps: work.steps });
    const { failsInWorkspace } = judgement;
    return { evidence: evidenceOf(trial, change, judgement), failsInWorkspace };
  }

  changeOf({ base, commit, steps }: Work, definitions: CheckDefinitions): Promise<Change> {
    return readChange({ repository: this.repository, base, work: commit, definitions, steps });
  }

  async #judge(
    change: Change,
    first: FirstRun,
    { isQuick, ...request }: ProofOptions & Omit<TrialRequest, "commit">,
  ): Promise<Judgement> {
    if (isQuick) return judgeUnseen(change);
    const run = async (variant: Variant, isAfresh: boolean) =>
      await this.trials.of({ ...request, commit: await change.commitOf(variant) }, { isAfresh });
    const lab: Lab = {
      run: (variant) => run(variant, false),
      runAgain: (variant) => run(variant, true),
    };
    return await judge(change, first, lab);
  }

  /** Whether the folder may offer a test more than a workspace of its snapshot would. */
  async #holdsMoreThan(snapshot: string, { addedToTests }: Change): Promise<boolean> {
    const { top } = this.repository;
    const [ignored, entries] = await Promise.all([ignoredPaths(top), entriesIn(top, snapshot)]);
    const hasLinks = [...entries.values()].some((entry) => !entry.startsWith("100"));
    const mayMatter = (path: string) => !LITTER.test(path) || addedToTests.includes(basename(path));
    return hasLinks || ASKS_FOR_PLACE.test(addedToTests) || addedToTests.includes(top) ||
      ignored.some((path) => !IN_PACKAGES.test(path) && mayMatter(path));
  }
}

/** The evidence for work that has passed in this run. */
export function evidenceOf(
  { runs }: Trial,
  { needsNoTest }: Change,
  { verdict, basis, advice }: Judgement,
): Evidence {
  const steps = runs.flatMap(({ steps }) => steps);
  return { steps, citation: { verdict, basis, runs }, failures: [], advice, needsNoTest };
}
