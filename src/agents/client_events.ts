/** Reads the JSON lines that the four clients print. Their event types do not overlap. */
import { isObject } from "../base/json.ts";
import type { Usage } from "./usage.ts";

/** What one line tells. */
export interface ClientEvent {
  session?: string;
  /** The agent's own words. */
  said?: string;
  /** A tool that it called. */
  did?: string;
  error?: string;
  /** To add to the conversation's usage. Lines with one `key` repeat the same figures. */
  used?: Usage & { key?: string };
  /** The conversation's whole usage, that of the attempts before included. */
  total?: Usage;
}

// deno-lint-ignore no-explicit-any
type Json = any;

const READERS: Record<string, (line: Json) => ClientEvent> = {
  // Claude Code
  system: ({ subtype, error, error_status }) => ({
    error: subtype === "api_retry" ? `${error} (${error_status})` : undefined,
  }),
  assistant: ({ message: { id, content, usage } }) => ({
    said: content.flatMap((part: Json) => part.text ? `${part.text}\n` : []).join(""),
    did: content.flatMap((part: Json) => part.name ? call(part.name, part.input) : []).join("; "),
    used: { key: id, ...claudeTokens(usage) },
  }),
  user: () => ({}),
  rate_limit_event: () => ({}),
  result: (line) => line.stats ? geminiResult(line) : claudeResult(line),

  // Codex
  "thread.started": () => ({}),
  "turn.started": () => ({}),
  "item.started": () => ({}),
  "item.updated": () => ({}),
  "item.completed": ({ item }) =>
    item.type === "agent_message"
      ? { said: `${item.text}\n` }
      : { did: call(item.tool ?? item.type, item.command ?? item.changes ?? item.message) },
  "turn.completed": ({ usage }) => ({ total: tokens(usage.input_tokens, usage.output_tokens) }),
  "turn.failed": ({ error }) => ({ error: error.message }),
  error: ({ message, error }) => ({
    error: message ?? `${error.data?.message ?? error.name} (${error.data?.statusCode ?? "-"})`,
  }),

  // Gemini CLI
  init: () => ({}),
  message: ({ role, content }) => ({ said: role === "assistant" ? content : undefined }),
  tool_use: ({ tool_name, parameters, part }) => ({
    did: call(tool_name ?? part.tool, parameters ?? part?.state?.input),
  }),
  tool_result: () => ({}),

  // opencode
  step_start: () => ({}),
  text: ({ part }) => ({ said: `${part.text}\n` }),
  step_finish: ({ part: { tokens: { input, output, reasoning, cache }, cost } }) => ({
    used: {
      ...tokens(sum(input, cache?.read, cache?.write), sum(output, reasoning)),
      dollars: sum(cost),
    },
  }),
};

/** Gives nothing for a line that is no event of a known client. */
export function readClientEvent(text: string): ClientEvent | undefined {
  if (!text.startsWith("{")) return undefined;
  try {
    const line: Json = JSON.parse(text);
    if (!isObject(line as unknown) || !Object.hasOwn(READERS, line.type)) return undefined;
    const session = line.session_id ?? line.thread_id ?? line.sessionID;
    // It becomes an argument of the next attempt.
    const isSafe = typeof session === "string" && /^\w[\w-]{0,99}$/.test(session);
    return { ...READERS[line.type]!(line), session: isSafe ? session : undefined };
  } catch {
    return undefined;
  }
}

function claudeResult(
  { modelUsage, usage, total_cost_usd, is_error, result, subtype }: Json,
): ClientEvent {
  const models: Json[] = Object.values(modelUsage ?? {});
  const over = (...keys: string[]) =>
    sum(...models.flatMap((model) => keys.map((key) => model[key])));
  const counted = models.length > 0
    ? tokens(
      over("inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"),
      over("outputTokens"),
    )
    : claudeTokens(usage);
  return {
    total: { ...counted, dollars: total_cost_usd === undefined ? undefined : sum(total_cost_usd) },
    error: is_error ? String(result ?? subtype) : undefined,
  };
}

function claudeTokens(usage: Json = {}): Usage {
  const { input_tokens, cache_read_input_tokens, cache_creation_input_tokens } = usage;
  return tokens(
    sum(input_tokens, cache_read_input_tokens, cache_creation_input_tokens),
    usage.output_tokens,
  );
}

function geminiResult({ stats, error }: Json): ClientEvent {
  return {
    said: "\n",
    used: tokens(stats.input_tokens, stats.output_tokens),
    error: error?.message,
  };
}

function tokens(input: unknown, output: unknown): Usage {
  return { inputTokens: sum(input), outputTokens: sum(output) };
}

function sum(...figures: unknown[]): number {
  return figures.reduce<number>((total, figure) => total + Math.max(0, Number(figure) || 0), 0);
}

function call(name: string, input: unknown): string {
  return `${name} ${JSON.stringify(input) ?? ""}`.slice(0, 200).trim();
}
