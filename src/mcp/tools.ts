import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import { usageError } from "../base/error.ts";
import { explainError } from "../host/explain_error.ts";
import {
  type CatalogEntry,
  type Context,
  envelope,
  type Failure,
  type Operation,
  parseInput,
} from "../operations/operation.ts";
import { flag, objectSchema, optionalText, type Params } from "../operations/params.ts";
import { fitReply } from "./reply_size.ts";

/** The server's instructions explain it once, rather than every tool. */
const ROOT = optionalText("");
/** Taken by every tool, whether or not its schema names them. */
const COMMON_ARGUMENTS = ["root", "projectDir", "structured"];
/** The `dryRun` of start, note and done. An agent takes their reply for what has happened. */
const PREVIEW_ON_REQUEST = flag("Preview");

/** What `tools/list` says of an operation. `shown` narrows the parameters that it names. */
export function describeTool(
  entry: CatalogEntry,
  operation: Operation,
  { mayRunCommands, shown }: { mayRunCommands: boolean; shown?: readonly string[] },
): Tool {
  const { effect, summary, params } = operation;
  const runsCommands = effect === "run" || (mayRunCommands && "verify" in params);
  const advertised = Object.entries(toolParams(entry, operation)).filter(([key]) =>
    shown?.includes(key) ?? true
  );
  return {
    name: entry.tool!.name,
    description: summary,
    inputSchema: objectSchema(Object.fromEntries(advertised)) as Tool["inputSchema"],
    annotations: {
      readOnlyHint: effect === "read",
      destructiveHint: effect === "destroy" || runsCommands,
      idempotentHint: effect === "read",
      openWorldHint: runsCommands,
    },
  };
}

/** Runs a tool. Whatever goes wrong becomes its result, so that one call never ends the server. */
export async function callTool(
  entry: CatalogEntry,
  args: Record<string, unknown>,
  { contextFor, shown }: {
    contextFor(operation: Operation, root: string | undefined): Promise<Context>;
    /** Set where the schema names only these parameters. The reply is then compact too. */
    shown?: readonly string[];
  },
): Promise<CallToolResult> {
  const { operation } = await entry.load();
  try {
    const { root } = parseInput({ root: ROOT }, { root: args.root ?? args.projectDir });
    const params = toolParams(entry, operation);
    if (shown) refuseUnshown(args, { params, shown });
    const input = parseInput(params, args);
    // Whoever asks for the verdict does not yet mean to finish.
    if (params.dryRun === PREVIEW_ON_REQUEST) input.dryRun ??= !!input.verify;
    const whole = await operation.run(input, await contextFor(operation, root));
    const result = shown ? compacted(operation.compact?.(whole, input) || whole) : whole;
    if (typeof result === "string") return { content: [{ type: "text", text: result }] };
    if (operation.envelope) {
      return enveloped(entry, { data: result, failure: operation.failure?.(result) });
    }
    const ignored = Object.keys(args)
      .filter((name) => !Object.hasOwn(params, name) && !COMMON_ARGUMENTS.includes(name));
    const reply = ignored.length > 0 ? { ...result as object, ignoredArguments: ignored } : result;
    const page = operation.paged
      ? { key: operation.paged, offset: Number(input.offset ?? 0) }
      : undefined;
    return jsonResult(fitReply(reply as object, page), String(args.structured) === "true");
  } catch (error) {
    const failure = explainError(error);
    const { code, message, hint, data } = failure;
    if (operation.envelope) return enveloped(entry, { data, failure });
    const sentence = `${message}. ${hint}`;
    const text = code === "PROJECT_NOT_INITIALIZED"
      ? JSON.stringify({ code, message: sentence, ...data })
      : sentence;
    return { content: [{ type: "text", text }], isError: true };
  }
}

function toolParams({ tool }: CatalogEntry, operation: Operation): Params {
  const params = { ...operation.params, ...tool!.set === "loop" && { dryRun: PREVIEW_ON_REQUEST } };
  const own = Object.entries(params).filter(([, { only }]) => only !== "cli");
  return Object.fromEntries(operation.root === "none" ? own : [["root", ROOT], ...own]);
}

function refuseUnshown(
  args: Record<string, unknown>,
  { params, shown }: { params: Params; shown: readonly string[] },
): void {
  const taken = [...shown, ...COMMON_ARGUMENTS];
  const name = Object.keys(args).find((key) => Object.hasOwn(params, key) && !taken.includes(key));
  if (name === undefined) return;
  throw usageError(`in the loop set, this tool takes no ${name}`, `It takes ${shown.join(", ")}.`);
}

/** No tool of the loop set takes the `planId` of a preview. */
function compacted(result: unknown): unknown {
  return typeof result === "object" ? { ...result, planId: undefined } : result;
}

function enveloped(
  { command, tool }: CatalogEntry,
  outcome: { data: unknown; failure: Failure | undefined },
): CallToolResult {
  const result = jsonResult(fitReply(envelope(command ?? tool!.name, outcome)), true);
  return outcome.failure ? { ...result, isError: true } : result;
}

function jsonResult(text: string, isStructured: boolean): CallToolResult {
  return {
    content: [{ type: "text", text }],
    ...(isStructured && { structuredContent: JSON.parse(text) }),
  };
}
