/** What an operation is. Its command, tool, route, help and reference page all come from this. */
import { quote, usageError } from "../base/error.ts";
import { isObject } from "../base/json.ts";
import type { Caller } from "../project/caller.ts";
import { foldersOf } from "../store/open/folders.ts";
import type { Capabilities } from "./capabilities.ts";
import type { InputOf, Params } from "./params.ts";
import { idSpeller } from "./spelled_ids.ts";
import type { Style } from "./style.ts";

/** The version of the JSON that commands print. */
export const SCHEMA_VERSION = 2;

/** How much of each changed file a preview shows. */
export type Detail = "summary" | "diff" | "patch";

/** The circumstances of one call, which the adapter supplies. */
export interface Context extends Caller, Capabilities {
  /** The project's folder as the caller spelled it, which results echo. */
  givenRoot?: string;
  /** What a relative path in the input starts from. */
  cwd: string;
  /** Used when the input names no `detail`. */
  detail: Detail;
  /** Whether the result is only for `render`, so that what it does not show can be left out. */
  rendersText?: boolean;
  /** How many tokens a reply may have before the client cuts it. */
  replyLimit?: number;
  /** Whether an empty value may be a placeholder, as a model gives for what it has no use for. */
  mayFillPlaceholders?: boolean;
  /** Set once the plan has been refreshed for this call, which may run further operations. */
  isOpen?: boolean;
  /** Every operation of the product. */
  catalog: readonly CatalogEntry[];
}

/** Why a result, though complete, makes the command fail. */
export interface Failure {
  code: string;
  message: string;
  hint: string;
  exitCode?: number;
}

export interface Operation<S extends Params = Params, Result = unknown> {
  /** One sentence, for help and for the MCP tool. */
  summary: string;
  /** More for `--help` and the reference. Agents do not pay for it. */
  details?: string;
  /** Whole command lines. */
  examples: readonly string[];
  /**
   * `write` only adds, or moves a status on. `destroy` may replace or take away what someone wrote.
   * `run` starts the project's commands or talks to a remote, and so may do anything.
   */
  effect: "read" | "write" | "destroy" | "run";
  /** Every input but `root`. One named `dryRun` becomes the CLI's `--apply`. */
  params: S;
  /** The parameters that the CLI also takes as bare words, in order. A list takes the rest. */
  positionals?: readonly string[];
  /** Where `root` defaults to: the nearest project upward (default), the working folder, or none. */
  root?: "nearest" | "here" | "none";
  /**
   * The plan is refreshed before the operation, and its notices follow the result. `own`: the
   * result tells of those itself. `none`: it has no use for the plan.
   */
  sharing?: "own" | "none";
  /** The result's list that `limit` and `offset` page through. */
  paged?: string;
  /** JSON replies come as `{schema, ok, command, data}`, with errors in the same envelope. */
  envelope?: boolean;
  /** Ctrl-C aborts `context.signal` and lets the operation wind up. */
  interruptible?: boolean;

  run(input: InputOf<S>, context: Context): Result | Promise<Result>;
  /** The result for people, without a final line end. */
  render?(result: NoInfer<Result>, style: Style, input: InputOf<S>): string;
  /** The result in the fewest characters, for the `loop` set. */
  compact?(result: Result, input: InputOf<S>): object;
  failure?(result: NoInfer<Result>): Failure | undefined;
  /** The CLI's first line for a thrown error, where scripts expect another than `error: …`. */
  errorLine?(error: Failure): string;
  /** Whether a dry run has left anything to apply. By default it has. */
  awaitsApply?(result: NoInfer<Result>): boolean;
}

export const TOOL_SETS = ["loop", "plan", "roadmap", "flow", "pipeline", "git"] as const;
export type ToolSet = typeof TOOL_SETS[number];

/** Names an operation without loading it, so that a command loads only its own code. */
export interface CatalogEntry {
  /** One or two words, such as `add` or `pipeline run`. Absent if there is only a tool. */
  command?: string;
  /** The MCP tool and its set. Absent if there is only a command. */
  tool?: { name: string; set: ToolSet };
  /** Left out of help, as plumbing is. */
  hidden?: boolean;
  load(): Promise<{ operation: Operation }>;
}

/** Infers the types of an operation's input and result, and surrounds it as `sharing` says. */
export function defineOperation<S extends Params, Result>(
  operation: Operation<S, Result>,
): Operation<S, Result> {
  if (operation.root === "none") return operation;
  const spelled: Operation<S, Result> = {
    ...operation,
    run: async (input, context) =>
      await operation.run(await idSpeller(context.planRoot)(operation.params, input), context),
  };
  if (operation.sharing === "none") return spelled;
  return { ...operation, run: (input, context) => runOnFreshPlan(spelled, input, context) };
}

async function runOnFreshPlan<S extends Params, Result>(
  operation: Operation<S, Result>,
  input: InputOf<S>,
  given: Context,
): Promise<Result> {
  if (given.isOpen) return await operation.run(input, given);
  const writes = (input as { dryRun?: boolean }).dryRun === false;
  const hasOwnNotices = operation.sharing === "own";
  const mayHaveMoved = await given.store.prepare({ writes }).catch((error) => {
    // The team's commands show and settle that.
    if (!hasOwnNotices || error.code !== "LEFT_UNSENT") throw error;
  });
  const context = { ...given, ...!!mayHaveMoved && foldersOf(given.codeRoot), isOpen: true };
  const result = await operation.run(input, context);
  // Such an operation may also have moved the plan, as `team leave` does.
  const { store } = hasOwnNotices ? foldersOf(context.codeRoot) : context;
  // A page may ask in the background, where nobody would hear the news.
  const notices = await store.notices({ markTold: context.namesInputsAs !== "controls" });
  if (notices.length === 0 || hasOwnNotices) return result;
  if (context.rendersText) {
    notices.forEach((text) => context.report?.({ message: `note: ${text}` }));
  }
  return isObject(result) ? { ...result, teamNotices: notices } : result;
}

/**
 * Checks what a caller sent. `null` counts as omitted, and `nameOf` spells a parameter as that
 * caller knows it.
 */
export function parseInput<S extends Params>(
  params: S,
  given: Record<string, unknown>,
  nameOf: (name: string) => string = (name) => name,
): InputOf<S> {
  const input: Record<string, unknown> = {};
  for (const [name, param] of Object.entries(params)) {
    const value = given[name] ?? undefined;
    if (value === undefined) {
      if (param.isOptional) continue;
      const wanted = param.json.enum || !param.json.description
        ? param.expected
        : param.json.description;
      throw usageError(`missing ${nameOf(name)}`, `Give ${nameOf(name)} (${wanted}).`);
    }
    input[name] = param.coerce(value);
    if (!param.schema().safeParse(input[name]).success) {
      throw usageError(
        `invalid ${nameOf(name)} ${quote(value)}: expected ${param.expected}`,
        param.hint ?? `Correct ${nameOf(name)} and try again.`,
      );
    }
  }
  return input as InputOf<S>;
}

/** The reply of an operation with `envelope`. */
export function envelope(
  command: string,
  { data, failure }: { data?: unknown; failure?: Failure },
): Record<string, unknown> {
  const error = failure && { code: failure.code, message: failure.message, hint: failure.hint };
  return { schema: SCHEMA_VERSION, ok: !failure, command, error, data };
}
