/** What every page shares: the projects, and the cards of the chosen one. */
import { computed, effect, signal } from "@preact/signals";
import type { JobView } from "../../../operations/work/job_view.ts";
import { fold } from "../../../plan/format/vocabulary.ts";
import type { ShownItem } from "../../../plan/query/item_view.ts";
import {
  ALL_PROJECTS,
  type Board,
  type Card,
  type Damage,
  type Workspace,
} from "../../protocol.ts";
import { call, request, type Result } from "./api.ts";
import { refresh, revisions } from "./live.ts";
import { keepLoaded, type Loaded, loadedFor, polling } from "./query.ts";
import { go, projectId, route } from "./route.ts";

/** A change that the board shows ahead of the files, until it is read at this revision. */
interface Expectation {
  change(cards: Card[]): Card[];
  until: number;
}

type OwnProof = Result<"pipeline proofs">["items"][number];

/** How an item's checks stand: on an agent's `branch` if its work is there, else on the files here. */
interface Proof {
  state: OwnProof["checkState"] | "failed-earlier";
  checks: Pick<OwnProof["checks"][number], "step" | "reason" | "run">[];
  branch?: string;
}

export const workspace = signal<Loaded<Workspace>>({});
export const board = loadedFor(
  projectId,
  [revisions.plan, revisions.projects],
  async (project) => ({
    revision: revisions.plan.peek(),
    ...await request<Board>("board", { project }),
  }),
);
export const damage = loadedFor(
  projectId,
  [revisions.plan, revisions.projects],
  (project) => request<Damage[]>("damage", { project }),
);
const expectations = signal<Expectation[]>([]);

export const projects = computed(() => workspace.value.data?.projects ?? []);
export const isAllProjects = computed(() => projectId.value === ALL_PROJECTS);
export const project = computed(() => projects.value.find(({ id }) => id === projectId.value));
export const mayRunCommands = computed(() => !!workspace.value.data?.mayRunCommands);
export const projectName = computed(() =>
  isAllProjects.value ? "All Projects" : project.value?.name ?? ""
);
const unconfirmed = computed(() =>
  expectations.value.filter(({ until }) => (board.value.data?.revision ?? until) < until)
);
export const cards = computed(() =>
  unconfirmed.value.reduce((all, { change }) => change(all), board.value.data?.cards ?? [])
);
export const tags = computed(() => board.value.data?.tags ?? []);
export const assignees = computed(() =>
  [...new Set(cards.value.flatMap(({ assignee }) => assignee ?? []))].sort()
);
export const cardsByKey = computed(() => new Map(cards.value.map((card) => [keyOf(card), card])));
const itemInRoute = computed(() => route.value.item);
/** The item in the panel. */
export const shownItem = computed((): ItemName | undefined => {
  const [id, owner = project.value?.id] = itemInRoute.value?.split("@") ?? [];
  return id && owner ? { id, project: owner } : undefined;
});
const tagColors = computed(() => new Map(tags.value.map(({ name, color }) => [fold(name), color])));
const projectsWithChecks = computed(() =>
  [...new Set(cards.value.filter(({ hasCheck }) => hasCheck).map((card) => card.project))].join()
);
const proofList = loadedFor(
  projectsWithChecks,
  // Any edit of a source file can void a proof, and the server watches only the plan.
  [revisions.plan, revisions.runs, polling()],
  async (ids) => (await Promise.all(ids.split(",").map(proofsOf))).flat(),
);
export const proofs = computed(() => new Map(proofList.value.data));

keepLoaded(workspace, [revisions.plan, revisions.projects], () => request("workspace"));
// The next server on this port may have another first project, so the address always names one.
effect(() => {
  const first = projects.value[0]?.id;
  if (first && !projectId.value) go({ project: first }, { replace: true });
});
projectId.subscribe(() => expectations.value = []);

export type ItemName = Pick<Card, "project" | "id">;
export type PlacedItem = Pick<Card, "project" | "id" | "column">;

export function keyOf({ id, project }: ItemName): string {
  return `${id}@${project}`;
}

/** Shows a change at once, and keeps it over every answer that was asked for before it was written. */
export async function showAhead(
  change: Expectation["change"],
  writing: Promise<unknown>,
): Promise<void> {
  const expireAt = (until: number) =>
    expectations.value = expectations.peek().map((other) =>
      other.change === change ? { change, until } : other
    );
  expectations.value = [...unconfirmed.peek(), { change, until: Infinity }];
  try {
    await writing;
  } catch (error) {
    expireAt(0);
    throw error;
  }
  refresh(["plan"]);
  expireAt(revisions.plan.peek());
}

export async function showItem({ id, project }: ItemName): Promise<ShownItem> {
  return await call("show", { id }, { project }) as ShownItem;
}

export function openItem(item: ItemName): void {
  go({ item: item.project === project.value?.id ? item.id : keyOf(item) });
}

/** The name of a project, where several are shown together. */
export function ownerName(project: string): string | undefined {
  return isAllProjects.value ? projects.value.find(({ id }) => id === project)?.name : undefined;
}

export function colorOfTag(name: string): string | undefined {
  return tagColors.value.get(fold(name));
}

/** Where no runner ever ran, nothing is asked. */
export async function jobsOf(project: string): Promise<JobView[]> {
  const isUnused = projects.peek().some(({ id, hasJobs }) => id === project && !hasJobs);
  return isUnused ? [] : (await call("work status", {}, { project })).jobs;
}

async function proofsOf(project: string): Promise<[string, Proof][]> {
  const [{ items }, jobs] = await Promise.all([
    call("pipeline proofs", {}, { project }),
    jobsOf(project),
  ]);
  const held = jobs.filter(({ branch, stage }) =>
    branch && stage !== "paused" && stage !== "withdrawn"
  );
  return items.map((proof) => {
    const job = held.find(({ id }) => id === proof.id);
    return [keyOf({ id: proof.id, project }), job ? proofOnBranch(proof, job) : proofHere(proof)];
  });
}

function proofHere({ checkState: state, checks }: OwnProof): Proof {
  const failsNow = checks.some(({ state, isOutdated }) => state === "failing" && !isOutdated);
  return { state: state === "failing" && !failsNow ? "failed-earlier" : state, checks };
}

function proofOnBranch({ checks }: OwnProof, job: JobView): Proof {
  const results = checks.map(({ step }) => job.checks.find((result) => result.step === step));
  const hasFailed = results.some((result) => result && !result.passed);
  return {
    state: hasFailed ? "failing" : results.every(Boolean) ? "proven" : "never-run",
    checks: checks.map(({ step }, at) => (
      { step, reason: results[at] ? results[at].message ?? "passed" : "has not run" }
    )),
    branch: job.branch,
  };
}
