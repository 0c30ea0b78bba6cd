/** Calls that reach every JSON result. A write is applied unless its input has `dryRun`. */
import type { Project } from "../../tests/support/project.ts";

/** A command or tool, its input, and the only surfaces that take it; or something done by hand. */
export type Step =
  | [name: string, input?: Record<string, unknown>, only?: string[]]
  | ((project: Project) => unknown);

const PHASE = { phase: "4", step: ["4.1"] };
const CLAIM = { id: "L3", assignee: "bob" };
const NEW_ITEM = { op: "add", ref: "x", title: "Rake", priority: "low" };
const BATCH = [NEW_ITEM, { op: "update", id: "$x", assignee: "cy" }];
const BEADS = JSON.stringify({ id: "b-1", title: "Compost", status: "open", priority: 1 });
const CLIENTS = ["claude", "cursor", "vscode", "codex", "gemini", "opencode"];

/** These start from the stored project, so that later templates cannot change their results. */
export const ON_STORED: Step[] = [
  ["status"],
  ["status", { detail: "summary" }],
  ["backlog", { limit: 3 }],
  ["backlog", { archived: true }, ["cli", "mcp", "library"]],
  ["progress", { limit: 2 }],
  ["show", { id: "H2" }],
  ["show", { id: "H1" }],
  ["show", { phase: "3" }],
  ["show", { phase: "1" }],
  ["backlog_show", { id: "H2" }],
  ["backlog_show", { id: "H1" }],
  ["progress_show", { phase: "3" }],
  ["progress_show", { phase: "1" }],
  ["ready"],
  ["search", { query: "bed" }],
  ["graph", { view: "Spring" }],
  ["history"],
  ["export"],
  ["export", { output: ".git/backup.json" }, ["cli", "mcp", "library"]],
  ["import", { path: ".git/backup.json", replace: true, dryRun: true }, ["cli", "mcp", "library"]],

  ["tag"],
  ["tag list"],
  ["roadmap_tags"],
  ["roadmap_tags", { action: "add", name: "sun" }],
  ["tag add", { name: "wood", color: "112233" }],
  ["tag update", { name: "wood", description: "Timber" }],
  ["tag rename", { name: "soil", to: "earth" }],
  ["tag delete", { name: "earth" }],
  ["view"],
  ["view list"],
  ["roadmap_views"],
  ["roadmap_views", { action: "add", name: "Winter", items: ["L2"] }],
  ["view add", { name: "Fence", items: ["L2"] }],
  ["view update", { name: "Fence", items: ["L3"] }],
  ["view rename", { name: "Fence", to: "Wall" }],
  ["view delete", { name: "Wall" }],
  ["projects"],
  ["projects list"],
  ["projects status"],
  ["roadmap_projects"],
  ["projects backlog"],
  ["projects search", { query: "bed" }],
  ["projects update", { project: "Garden", status: "completed" }],
  ["projects remove", { project: "Garden" }],
  ["projects add", { name: "Garden" }],

  ["pipeline list", { limit: 2 }],
  ["pipeline list-steps", { run: "previous" }],
  ["pipeline show", { unit: "weigh[0]", run: "previous" }],
  ["pipeline q", { unit: "load", query: "seeds" }],
  ["pipeline diff"],
  ["pipeline snapshot-diff", { unit: "weigh[0]" }],
  ["pipeline list-variance"],
  ["pipeline show-variance"],
  ["pipeline cases"],
  ["pipeline proofs"],
  ["pipeline run"],
  ["pipeline check"],
  ["pipeline variance", { unit: "weigh[0]", runs: 2 }],
  ["pipeline save-case", { name: "second" }],
  ["pipeline prune", { keep: 1 }],

  ["add", { title: "Net the berries", priority: "high", dryRun: true }],
  ["add", { title: "Net the berries", priority: "high", dryRun: true, detail: "patch" }],
  ["add", { title: "Net the berries", priority: "high", dryRun: true, detail: "summary" }],
  ["add", { title: "Net the berries", priority: "high", id: "H3" }],
  ["update", { id: "H3", priority: "medium", due: "2999-01-01" }],
  ["archive", { id: "H3", note: "Netted" }],
  ["reopen", { id: "H3" }],
  ["remove", { id: "H3", note: "No berries" }],
  ["undo"],
  ["history"],
  ["claim", CLAIM],
  ["release", CLAIM],
  ["backlog_claim", CLAIM],
  ["backlog_claim", { ...CLAIM, release: true }],
  ["plan-phase", { phase: "Phase 4 — Harvest", steps: [{ step: "4.1", name: "Pick" }] }],
  ["progress-update", { ...PHASE, status: "running" }],
  ["progress-update", { ...PHASE, status: "done", note: "Picked" }],
  (project) => project.write(".git/batch.json", JSON.stringify(BATCH)),
  ["batch", { file: ".git/batch.json" }, ["cli"]],
  ["batch", { operations: BATCH }, ["mcp", "library"]],
  (project) => project.replace("BACKLOG.md", "[ ] H3", "[x] H3"),
  ["validate"],
  ["status"],
  ["repair"],
];

/** These start from a repository with one empty commit. */
export const ON_EMPTY: Step[] = [
  ["init", { name: "Orchard" }],
  (project) => project.write("issues.jsonl", `${BEADS}\n`),
  ["import", { path: "issues.jsonl" }, ["cli", "mcp", "library"]],
  ["import", { content: BEADS }, ["web"]],
  ["pipeline init"],
  ["pipeline add-step", { name: "version", run: "git --version", output: "text" }],

  ["flow init", { agents: "3", iteration: "one" }],
  ["flow submit-plan"],
  ["flow approve-plan", { total: 2 }],
  ["flow submit-spec"],
  ["flow request-spec-changes", { message: "Too vague" }],
  ["flow submit-spec"],
  ["flow approve-spec"],
  ["flow spec-ready"],
  (project) =>
    project.write(".stateful-spec/flow.conf", "[spawn]\nprogram = git\nengineer = --version\n"),
  ["flow spawn", {}, ["cli"]],
  ["flow poll", { role: "engineer", once: true }],
  ["flow_wait", { role: "engineer" }],
  ["flow submit", { gate: "test=0" }],
  ["flow request-changes", { message: "Too slow" }],
  ["flow submit"],
  ["flow approve"],
  ["flow advance", { allowDirty: true }],
  ["flow block", { message: "Which trees?" }],
  ["flow status"],
  ["flow unblock", { message: "Apples" }],
  ["flow submit-spec"],
  ["flow approve-spec"],
  ["flow spec-ready"],
  ["flow hand-back", { message: "Too large" }],
  ["flow_transition", { verb: "submit-spec" }],
  ["flow next"],
  ["flow log"],

  ["web", { port: 0, noOpen: true }, ["mcp"]],
  ["close_web_interface", {}, ["mcp"]],
  ...CLIENTS.map((client): Step => [`setup ${client}`, {}, ["cli"]]),
  ["setup git", { dryRun: true }, ["cli"]],
  (project) => project.write("copy.md", project.read("BACKLOG.md")),
  ["merge-driver", { base: "copy.md", ours: "copy.md", theirs: "copy.md", path: "BACKLOG.md" }, [
    "cli",
  ]],
  // The calls below are made in a second worktree, which has diverged from the first.
  async (project) => {
    await project.commit();
    const other = await project.worktree("other");
    for (const [side, name] of [[project, "first"], [other, "second"]] as const) {
      side.write(`${name}.txt`, name);
      await side.commit();
    }
    return { moveTo: other };
  },
  ["sync", { direction: "status" }, ["cli", "mcp"]],
  ["sync", { direction: "pull" }, ["cli", "mcp"]],
  ["sync", { direction: "push" }, ["cli", "mcp"]],
  ["add", { title: "Prune", priority: "low", commit: true }, ["cli", "mcp"]],
];

/** These print no JSON. */
export const WITHOUT_JSON = ["echo", "mcp", "pipeline dashboard", "completions"];
