/**
 * stepwell as a library: the operations of the CLI, with the same inputs and results as its
 * `--json` and its MCP tools. Writes take the same lock, so they are safe beside both.
 *
 * ```ts
 * const project = new Project("path/to/repository");
 * const { id } = await project.add({ title: "Renew loans", priority: "high", dryRun: false });
 * const { item } = await project.show(id);
 * ```
 *
 * @module
 */
export { StepwellError } from "./base/error.ts";
export { VERSION } from "./base/version.ts";
export type * from "./library/inputs.ts";
export { Project, type ProjectOptions } from "./library/project.ts";
export type { ArchiveItemView, ItemView, PhaseView, RowView } from "./plan/query/item_view.ts";
export type { Warning } from "./operations/problems.ts";
export type { DoneResult } from "./operations/claims/done.ts";
export type { NoteResult } from "./operations/claims/note.ts";
export type { StartResult } from "./operations/claims/start.ts";
export type { BacklogResult } from "./operations/plan/backlog.ts";
export type { InitResult } from "./operations/plan/init.ts";
export type { ProgressResult } from "./operations/plan/progress.ts";
export type { ProgressFacts } from "./operations/plan/progress_update.ts";
export type { ShownItem } from "./plan/query/item_view.ts";
export type { StatusResult } from "./operations/plan/status.ts";
export type { ValidateResult } from "./operations/plan/validate.ts";
export type { Applied, Preview, WriteResult } from "./operations/writing.ts";
