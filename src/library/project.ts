import { quote, usageError } from "../base/error.ts";
import { CATALOG } from "../catalog/mod.ts";
import { explainError } from "../host/explain_error.ts";
import type { Command, CommandInput, CommandResult } from "../operations/catalog/entries.ts";
import type { DoneResult } from "../operations/claims/done.ts";
import type { NoteResult } from "../operations/claims/note.ts";
import type { StartResult } from "../operations/claims/start.ts";
import { createContext } from "../operations/context.ts";
import { parseInput } from "../operations/operation.ts";
import type { BacklogResult } from "../operations/plan/backlog.ts";
import type { InitResult } from "../operations/plan/init.ts";
import type { ProgressResult } from "../operations/plan/progress.ts";
import type { ProgressFacts } from "../operations/plan/progress_update.ts";
import type { StatusResult } from "../operations/plan/status.ts";
import type { ValidateResult } from "../operations/plan/validate.ts";
import type { WriteResult } from "../operations/writing.ts";
import type { PhaseView, ShownItem } from "../plan/query/item_view.ts";
import type * as Input from "./inputs.ts";

/** How a `Project` behaves. */
export interface ProjectOptions {
  /** Whether operations may start the project's pipeline steps. Off by default. */
  mayRunCommands?: boolean;
  /** The clock for stamps and claims. */
  now?(): Date;
}

/**
 * One project's plan. It holds no state: every call reads the files as they are. A write only
 * previews unless it is given `dryRun: false`. Every failure is a `StepwellError`.
 */
export class Project {
  readonly #root: string | undefined;
  readonly #options: ProjectOptions;

  /** Without `root`, it is the nearest folder upward from the working one that holds a plan. */
  constructor(root?: string, options: ProjectOptions = {}) {
    this.#root = root;
    this.#options = options;
  }

  /** Creates the files of a plan that are missing, at once. */
  init(input: Input.InitInput = {}): Promise<InitResult> {
    return this.#run("init", input);
  }

  /** Where the plan stands. */
  status(input: Input.StatusInput = {}): Promise<StatusResult> {
    return this.#run("status", input);
  }

  /** The items that pass all the given filters. */
  backlog(input: Input.BacklogInput = {}): Promise<BacklogResult> {
    return this.#run("backlog", input);
  }

  /** The rows of the progress table. */
  progress(input: Input.ProgressInput = {}): Promise<ProgressResult> {
    return this.#run("progress", input);
  }

  /** One item, open or archived. */
  show(id: string): Promise<ShownItem> {
    return this.call("backlog_show", { id });
  }

  /** One phase, active or archived, by its name, title or number. */
  phase(phase: string): Promise<PhaseView> {
    return this.call("progress_show", { phase });
  }

  /** The plan's findings and warnings. */
  validate(): Promise<ValidateResult> {
    return this.call("validate");
  }

  /** Adds an item. */
  add(input: Input.AddInput): Promise<WriteResult<{ id: string }>> {
    return this.#run("add", input);
  }

  /** Changes the named parts of an open item. */
  update(input: Input.UpdateInput): Promise<WriteResult<{ id: string }>> {
    return this.#run("update", input);
  }

  /** Gives the item that the caller holds, or else claims the best ready one. */
  start(input: Input.StartInput = {}): Promise<StartResult> {
    return this.#run("start", input);
  }

  /** Leaves a dated note on an item. */
  note(input: Input.NoteInput): Promise<NoteResult> {
    return this.#run("note", input);
  }

  /** Finishes items and their steps. It runs their checks if the project `mayRunCommands`. */
  done(input: Input.DoneInput = {}): Promise<DoneResult> {
    return this.#run("done", input);
  }

  /** Moves a finished item to the archive. */
  archive(input: Input.ArchiveInput): Promise<WriteResult<{ id: string }>> {
    return this.#run("archive", input);
  }

  /** Moves a dropped item to the archive. */
  remove(input: Input.RemoveInput): Promise<WriteResult<{ id: string }>> {
    return this.#run("remove", input);
  }

  /** Plans a phase, or more steps for an active one. */
  planPhase(input: Input.PlanPhaseInput): Promise<WriteResult<{ phase: string }>> {
    return this.#run("plan-phase", input);
  }

  /** Sets the status of steps, and archives a phase that has no work left. */
  updateProgress(input: Input.ProgressUpdateInput): Promise<WriteResult<ProgressFacts>> {
    return this.#run("progress-update", input);
  }

  /**
   * Runs any operation by its command or tool name, such as `claim` or `pipeline run`. The keys of
   * `input` are its flags in camel case.
   */
  async call<Result = Record<string, unknown>>(name: string, input: object = {}): Promise<Result> {
    try {
      const entry = CATALOG.find(({ command, tool }) => command === name || tool?.name === name);
      if (!entry) throw usageError(`unknown operation ${quote(name)}`, "Name a command or a tool.");
      const { operation } = await entry.load();
      const unknown = Object.keys(input).find((key) => !Object.hasOwn(operation.params, key));
      if (unknown) {
        const hint = `It takes ${Object.keys(operation.params).join(", ")}.`;
        throw usageError(`unknown input ${quote(unknown)} for ${name}`, hint);
      }
      const context = createContext(operation, {
        ...this.#options,
        surface: "library",
        catalog: CATALOG,
        givenRoot: this.#root,
      });
      return await operation.run(parseInput(operation.params, { ...input }), context) as Result;
    } catch (error) {
      throw explainError(error);
    }
  }

  /** `call`, once the compiler has held a method's input and result against the operation's. */
  #run<C extends Command, Given extends CommandInput<C>>(
    command: C,
    input: Given & Record<Exclude<keyof Given, keyof CommandInput<C>>, never>,
  ): Promise<CommandResult<C>> {
    return this.call(command, input);
  }
}
