/** The name of every operation, and how to load it. Nothing here loads one. */
import type { ClientName } from "../../agents/clients/mod.ts";
import type { Verb } from "../../flow/table.ts";
import type { VerbOperation } from "../flow/verbs.ts";
import type { CatalogEntry, ToolSet } from "../operation.ts";
import type { GivenOf } from "../params.ts";

const VERBS: Verb[] = [
  "submit-plan",
  "approve-plan",
  "submit-spec",
  "approve-spec",
  "request-spec-changes",
  "spec-ready",
  "submit",
  "hand-back",
  "approve",
  "request-changes",
  "advance",
  "block",
  "unblock",
];

type VerbEntry = {
  [V in Verb]: { command: `flow ${V}`; load(): Promise<{ operation: VerbOperation<V> }> };
}[Verb];

const CLIENTS: ClientName[] = ["claude", "cursor", "vscode", "codex", "gemini", "opencode"];

const moves = () => import("../team/move.ts");
const tags = () => import("../lists/tags.ts");
const views = () => import("../lists/views.ts");
const projects = () => import("../lists/projects.ts");

export const PLAN = [
  command("init", () => import("../plan/init.ts"), "docs_init"),
  command("status", () => import("../plan/status.ts"), "docs_status"),
  command("backlog", () => import("../plan/backlog.ts"), "backlog_list"),
  command("progress", () => import("../plan/progress.ts"), "progress_list"),
  command("show", () => import("../plan/show.ts")),
  tool("backlog_show", "plan", () => import("../plan/show_item.ts")),
  tool("progress_show", "plan", () => import("../plan/show_phase.ts")),
  command("validate", () => import("../plan/validate.ts"), "docs_validate"),
  command("add", () => import("../plan/add.ts"), "backlog_add"),
  command("update", () => import("../plan/update.ts"), "backlog_update"),
  command("archive", () => import("../plan/archive.ts"), "archive_item"),
  command("remove", () => import("../plan/remove.ts"), "backlog_remove"),
  command("plan-phase", () => import("../plan/plan_phase.ts"), "progress_plan_phase"),
  command("progress-update", () => import("../plan/progress_update.ts"), "progress_update"),
  tool("echo", "plan", () => import("../plan/echo.ts")),
  command("log", () => import("../activity/log.ts")),
  command("brief", () => import("../activity/brief.ts")),
  command("board", () => import("../activity/board.ts")),
  hidden("list", () => import("../plan/backlog.ts")),
  hidden("ls", () => import("../plan/backlog.ts")),
] as const;

export const ROADMAP = [
  command("ready", () => import("../query/ready.ts")),
  command("start", () => import("../claims/start.ts"), "backlog_start", "loop"),
  command("note", () => import("../claims/note.ts"), "backlog_note", "loop"),
  command("done", () => import("../claims/done.ts"), "backlog_done", "loop"),
  command("answer", () => import("../claims/answer.ts")),
  command("claim", () => import("../claims/claim.ts")),
  command("release", () => import("../claims/release.ts")),
  tool("backlog_claim", "plan", () => import("../claims/claim_tool.ts")),
  command("search", () => import("../query/search.ts"), "docs_search"),
  command("graph", () => import("../query/graph.ts"), "backlog_graph"),
  command("batch", () => import("../batch/batch.ts"), "docs_batch"),

  command("tag", among(tags, "show")),
  hidden("tag list", among(tags, "show")),
  command("tag add", among(tags, "add")),
  command("tag update", among(tags, "update")),
  command("tag rename", among(tags, "rename")),
  command("tag delete", among(tags, "remove")),
  tool("roadmap_tags", "roadmap", among(tags, "tool")),

  command("view", among(views, "show")),
  hidden("view list", among(views, "show")),
  command("view add", among(views, "add")),
  command("view update", among(views, "update")),
  command("view rename", among(views, "rename")),
  command("view delete", among(views, "remove")),
  tool("roadmap_views", "roadmap", among(views, "tool")),

  command("projects", among(projects, "show")),
  hidden("projects list", among(projects, "show")),
  hidden("projects status", among(projects, "show")),
  command("projects add", among(projects, "add")),
  command("projects update", among(projects, "update")),
  command("projects remove", among(projects, "remove")),
  tool("roadmap_projects", "roadmap", among(projects, "tool")),
  command(
    "projects backlog",
    () => import("../projects/backlog.ts"),
    "projects_backlog",
    "roadmap",
  ),
  command("projects search", () => import("../projects/search.ts"), "projects_search", "roadmap"),
  command("import", () => import("../transfer/import.ts"), "docs_import", "roadmap"),
  command("export", () => import("../transfer/export.ts"), "docs_export", "roadmap"),
] as const;

export const HISTORY = [
  command("undo", () => import("../history/undo.ts"), "docs_undo"),
  command("history", () => import("../history/history.ts")),
  command("reopen", () => import("../history/reopen.ts"), "backlog_reopen"),
  command("repair", () => import("../history/repair.ts"), "docs_repair"),
  command("sync", () => import("../git/sync.ts"), "workstream_sync", "git"),
  command("setup git", () => import("../git/setup_git.ts")),
  hidden("merge-driver", () => import("../git/merge_driver.ts")),
] as const;

export const TEAMS = [
  command("team init", among(moves, "init")),
  command("team status", () => import("../team/status.ts"), "team_status", "git"),
  command("team sync", () => import("../team/sync.ts"), "team_sync", "git"),
  command("team leave", among(moves, "leave")),
] as const;

export const WORK = [
  command("plan", () => import("../planner/plan.ts")),
  command("work", () => import("../work/run.ts")),
  command("work status", () => import("../work/status.ts")),
  command("work logs", () => import("../work/logs.ts")),
  command("work diff", () => import("../work/diff.ts")),
  command("work approve", () => import("../work/approve.ts")),
  command("work reject", () => import("../work/reject.ts")),
  command("work stop", () => import("../work/stop.ts")),
  command("work clean", () => import("../work/clean.ts")),
] as const;

export const FLOW = [
  command("flow init", () => import("../flow/init.ts")),
  command("flow status", () => import("../flow/status.ts"), "flow_status", "flow"),
  command("flow next", () => import("../flow/next.ts")),
  command("flow log", () => import("../flow/log.ts")),
  command("flow poll", () => import("../flow/poll.ts")),
  command("flow spawn", () => import("../flow/spawn.ts")),
  ...VERBS.map((verb) => ({
    command: `flow ${verb}`,
    load: async () => ({ operation: (await import("../flow/verbs.ts")).verbOperation(verb) }),
  } as VerbEntry)),
  tool("flow_transition", "flow", () => import("../flow/transition_tool.ts")),
  tool("flow_wait", "flow", () => import("../flow/wait.ts")),
] as const;

export const PIPELINES = [
  pipelineCommand("init", () => import("../pipeline/init.ts")),
  pipelineCommand("add-step", () => import("../pipeline/add_step.ts")),
  pipelineCommand("run", () => import("../pipeline/run.ts")),
  pipelineCommand("check", () => import("../pipeline/check.ts")),
  pipelineCommand("list", () => import("../pipeline/list.ts")),
  pipelineCommand("list-steps", () => import("../pipeline/list_steps.ts")),
  command("pipeline show", () => import("../pipeline/show.ts")),
  pipelineCommand("q", () => import("../pipeline/q.ts")),
  pipelineCommand("diff", () => import("../pipeline/diff.ts")),
  pipelineCommand("snapshot-diff", () => import("../pipeline/snapshot_diff.ts")),
  pipelineCommand("variance", () => import("../pipeline/variance.ts")),
  command("pipeline list-variance", () => import("../pipeline/list_variance.ts")),
  command("pipeline show-variance", () => import("../pipeline/show_variance.ts")),
  command("pipeline cases", () => import("../pipeline/cases.ts")),
  command("pipeline save-case", () => import("../pipeline/save_case.ts")),
  command("pipeline proofs", () => import("../pipeline/proofs.ts")),
  pipelineCommand("prune", () => import("../pipeline/prune.ts")),
  command("verify", () => import("../verify/verify.ts")),
] as const;

export const SETUP: CatalogEntry[] = [
  ...CLIENTS.map((client) => ({
    command: `setup ${client}`,
    load: async () => ({ operation: (await import("../setup/client.ts")).setupOperation(client) }),
  })),
  command("setup github", () => import("../setup/github.ts")),
  command("doctor", () => import("../setup/doctor.ts")),
];

type Load = CatalogEntry["load"];

/** An entry that keeps its name and its operation in its type. */
interface Named<C extends string, L extends Load> extends CatalogEntry {
  command: C;
  load: L;
}

/** A command, and with `name` also the MCP tool that does the same. */
function command<C extends string, L extends Load>(
  command: C,
  load: L,
  name?: string,
  set: ToolSet = "plan",
): Named<C, L> {
  return name === undefined ? { command, load } : { command, load, tool: { name, set } };
}

/** Loads one of the operations that share a file. */
function among<File, Name extends keyof File>(
  load: () => Promise<File>,
  name: Name,
): () => Promise<{ operation: File[Name] }> {
  return async () => ({ operation: (await load())[name] });
}

/** A command that help leaves out. */
function hidden<C extends string, L extends Load>(command: C, load: L): Named<C, L> {
  return { command, load, hidden: true };
}

function tool(name: string, set: ToolSet, load: Load): CatalogEntry & { command?: undefined } {
  return { tool: { name, set }, load };
}

function pipelineCommand<V extends string, L extends Load>(
  verb: V,
  load: L,
): Named<`pipeline ${V}`, L> {
  return command(`pipeline ${verb}`, load, `pipeline_${verb.replace("-", "_")}`, "pipeline");
}

/** The entries whose input and result are known as types, for callers that name them in code. */
type Entry = (
  | typeof PLAN
  | typeof ROADMAP
  | typeof HISTORY
  | typeof TEAMS
  | typeof WORK
  | typeof FLOW
  | typeof PIPELINES
)[number];

type Operations = {
  [E in Entry as E extends { command: infer C extends string } ? C : never]: Awaited<
    ReturnType<E["load"]>
  >["operation"];
};

export type Command = keyof Operations;

/** What a caller may send to a command. */
export type CommandInput<C extends Command> = GivenOf<Operations[C]["params"]>;

export type CommandResult<C extends Command> = Awaited<ReturnType<Operations[C]["run"]>>;
