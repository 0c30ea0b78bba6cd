// deno-lint-ignore-file no-explicit-any -- The requests are other programs' JSON, read loosely.
/** The three model APIs that coding agents speak, as far as a scripted model needs them. */

/** One request to the model. */
export interface Turn {
  /** The whole request, for a search of what reached the model. */
  text: string;
  /** The names of the tools on offer. */
  tools: string[];
  /** What the conversation's tool calls gave, oldest first. */
  results: string[];
}

export type Reply = ({ say: string } | { call: string; input: Record<string, unknown> }) & {
  /** What it tells Gemini CLI that it has used, in place of `TOKENS.input`. */
  inputTokens?: number;
};

export interface Dialect {
  read(request: any): Omit<Turn, "text">;
  write(reply: Reply, path: string): Response;
}

/** What every reply claims to have used. */
export const TOKENS = { input: 1000, output: 100 };

export const ANTHROPIC: Dialect = {
  read: ({ tools = [], messages }) => ({
    tools: tools.map(({ name }: any) => name),
    results: messages.flatMap(({ content }: any) => content)
      .filter(({ type }: any) => type === "tool_result")
      .map(({ content }: any) => textOf(content)),
  }),
  write(reply) {
    const [content_block, delta, stop_reason] = "say" in reply
      ? [{ type: "text", text: "" }, { type: "text_delta", text: reply.say }, "end_turn"]
      : [
        { type: "tool_use", id: newId("toolu"), name: reply.call, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(reply.input) },
        "tool_use",
      ];
    const usage = { input_tokens: TOKENS.input, output_tokens: TOKENS.output };
    const message = { id: newId("msg"), type: "message", role: "assistant", content: [], usage };
    return eventStream([
      { type: "message_start", message: { ...message, model: "claude-sonnet-4-5" } },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason }, usage },
      { type: "message_stop" },
    ]);
  },
};

/** Codex groups a server's tools in a namespace. Here a dot joins the two names. */
export const OPENAI: Dialect = {
  read: ({ tools = [], input }) => ({
    tools: tools.flatMap(({ name, type, tools }: any) =>
      tools?.map((tool: any) => `${name}.${tool.name}`) ?? name ?? type
    ),
    results: input.filter(({ type }: any) => type === "function_call_output")
      .map(({ output }: any) => textOf(output)),
  }),
  write(reply) {
    const [name, namespace] = "call" in reply ? reply.call.split(".").reverse() : [];
    const item = "say" in reply
      ? { type: "message", role: "assistant", content: [{ type: "output_text", text: reply.say }] }
      : {
        type: "function_call",
        call_id: newId("call"),
        name,
        namespace,
        arguments: JSON.stringify(reply.input),
      };
    const id = newId("resp");
    const usage = {
      input_tokens: TOKENS.input,
      output_tokens: TOKENS.output,
      total_tokens: TOKENS.input + TOKENS.output,
    };
    return eventStream([
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id, usage } },
    ]);
  },
};

export const GEMINI: Dialect = {
  read: ({ tools = [], contents }) => ({
    tools: tools.flatMap(({ functionDeclarations = [] }: any) => functionDeclarations)
      .map(({ name }: any) => name),
    results: contents.flatMap(({ parts }: any) => parts)
      .flatMap(({ functionResponse }: any) => functionResponse?.response ?? [])
      .map(({ output, error }: any) => textOf(output ?? error)),
  }),
  write(reply, path) {
    const part = "say" in reply
      ? { text: reply.say }
      : { functionCall: { name: reply.call, args: reply.input } };
    const { inputTokens = TOKENS.input } = reply;
    const response = {
      candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
      usageMetadata: {
        promptTokenCount: inputTokens,
        candidatesTokenCount: TOKENS.output,
        totalTokenCount: inputTokens + TOKENS.output,
      },
    };
    return path.includes(":stream") ? eventStream([response]) : Response.json(response);
  },
};

function eventStream(events: Record<string, unknown>[]): Response {
  const lines = events.map((event) =>
    `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`
  );
  return new Response(lines.join(""), { headers: { "content-type": "text/event-stream" } });
}

function textOf(content: string | { text?: string }[] = ""): string {
  return typeof content === "string" ? content : content.map(({ text = "" }) => text).join("");
}

function newId(prefix: string): string {
  return `${prefix}_${crypto.randomUUID().replaceAll("-", "")}`;
}
