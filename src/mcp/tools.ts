import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import { explainError } from "../host/explain_error.ts";
import {
  type CatalogEntry,
  type Context,
  envelope,
  type Failure,
  type Operation,
  parseInput,
} from "../operations/operation.ts";
import { objectSchema, optional, type Params, text } from "../operations/params.ts";
import { fitReply } from "./reply_size.ts";

/** The server's instructions explain it once, rather than every tool. */
const ROOT = optional(text(""));
/** Taken by every tool, whether or not its schema names them. */
const COMMON_ARGUMENTS = ["root", "projectDir", "structured"];

/** What `tools/list` says of an operation. `shown` narrows the parameters that it names. */
export function describeTool(
  name: string,
  operation: Operation,
  { mayRunCommands, shown }: { mayRunCommands: boolean; shown?: readonly string[] },
): Tool {
  const { effect, summary, params } = operation;
  const runsCommands = effect === "run" || (mayRunCommands && "verify" in params);
  const advertised = Object.entries(toolParams(operation)).filter(([key]) =>
    shown?.includes(key) ?? true
  );
  return {
    name,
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
  { contextFor, isCompact }: {
    contextFor(operation: Operation, root: string | undefined): Promise<Context>;
    isCompact: boolean;
  },
): Promise<CallToolResult> {
  const { operation } = await entry.load();
  try {
    const { root } = parseInput({ root: ROOT }, { root: args.root ?? args.projectDir });
    const params = toolParams(operation);
    const input = parseInput(params, args);
    const whole = await operation.run(input, await contextFor(operation, root));
    const result = (isCompact && operation.compact?.(whole, input)) || whole;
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

function toolParams(operation: Operation): Params {
  const own = Object.entries(operation.params).filter(([, { only }]) => only !== "cli");
  return Object.fromEntries(operation.root === "none" ? own : [["root", ROOT], ...own]);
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
