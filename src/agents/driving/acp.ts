/** One turn with an agent that speaks the Agent Client Protocol. The caller runs its process. */
import { PassThrough, type Readable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import { VERSION } from "../../base/version.ts";
import {
  type ClientEvent,
  type Json,
  type PresetRequest,
  sum,
  tokens,
  toolCall,
} from "../clients/driver.ts";
import { SERVER_NAME } from "../files/settings.ts";
import type { Usage } from "../usage.ts";

interface AcpRequest extends PresetRequest {
  cwd: string;
  prompt: string;
  /** For stepwell's server, since an agent need not pass its own variables on. */
  serverEnv: Record<string, string>;
}

const LOOKING: readonly acp.ToolKind[] = ["read", "search", "think"];
/** Codex's adapter says with this code that a limit is reached. */
const LIMIT_REACHED = -32003;

export class AcpTurn {
  readonly #input = new PassThrough();
  readonly #finished: Promise<void>;
  #output!: ReadableStreamDefaultController<Uint8Array>;
  /** Loading a conversation replays it, and none of that is news. */
  #isPrompted = false;
  #isClosed = false;

  constructor(
    private readonly request: AcpRequest,
    private readonly tell: (event: ClientEvent) => void,
  ) {
    const stream = acp.ndJsonStream(
      new WritableStream({ write: (chunk) => void this.#input.write(chunk) }),
      new ReadableStream({
        start: (controller) => void (this.#output = controller),
        cancel: () => void (this.#isClosed = true),
      }),
    );
    this.#finished = acp.client({ name: SERVER_NAME })
      .onRequest("session/request_permission", ({ params }) => this.#decide(params))
      .onNotification("session/update", ({ params }) => {
        if (this.#isPrompted) tell(eventOf(params.update));
      })
      .connectWith(stream, (agent) => this.#converse(agent))
      .then(tell, (error) => {
        // Otherwise its process has gone, and how that ended says more.
        if (error instanceof acp.RequestError) tell({ isOver: true, error: errorText(error) });
      })
      .finally(() => this.#input.on("error", () => {}).end());
  }

  /** The process's stdin. It ends with the turn. */
  get input(): Readable {
    return this.#input;
  }

  /** Takes the process's stdout. */
  hear(chunk: Uint8Array): void {
    if (!this.#isClosed) this.#output.enqueue(chunk);
  }

  /** Call it once the process has ended. */
  async close(): Promise<void> {
    if (!this.#isClosed) this.#output.close();
    this.#isClosed = true;
    await this.#finished;
  }

  async #converse(agent: acp.ClientContext): Promise<ClientEvent> {
    const { prompt, model } = this.request;
    const { agentCapabilities = {} } = await agent.request("initialize", {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientInfo: { name: SERVER_NAME, version: VERSION },
      // It is offered no files and no terminal, so all that it does stays in its own process tree.
      clientCapabilities: {},
    });
    const session = await this.#open(agent, agentCapabilities);
    const { sessionId } = session;
    this.tell({ session: sessionId });
    if (model) await chooseModel(agent, session, model);
    this.#isPrompted = true;
    const response = await agent.request("session/prompt", {
      sessionId,
      prompt: [{ type: "text", text: prompt }],
    });
    const { stopReason } = response;
    const error = stopReason === "end_turn" ? undefined : `its turn ended with ${stopReason}`;
    return { isOver: true, said: "\n", used: tokensOf(response), error };
  }

  /** Goes on with the earlier conversation if the agent still can, and otherwise starts one. */
  async #open(
    agent: acp.ClientContext,
    { loadSession, sessionCapabilities }: acp.AgentCapabilities,
  ): Promise<acp.NewSessionResponse> {
    const { cwd, server: [command, ...args], serverEnv, session: sessionId } = this.request;
    const env = Object.entries(serverEnv).map(([name, value]) => ({ name, value }));
    const place = { cwd, mcpServers: [{ name: SERVER_NAME, command: command!, args, env }] };
    const method = sessionCapabilities?.resume ? "session/resume" : loadSession && "session/load";
    if (sessionId && method) {
      try {
        return { ...await agent.request(method, { ...place, sessionId }), sessionId };
      } catch (error) {
        if (!(error instanceof acp.RequestError)) throw error;
        this.tell({ remark: `cannot resume its conversation: ${errorText(error)}` });
      }
    }
    return await agent.request("session/new", place);
  }

  #decide(
    { toolCall: call, options }: acp.RequestPermissionRequest,
  ): acp.RequestPermissionResponse {
    const isAllowed = mayCall(call, this.request);
    const refused = call.kind === "execute" ? [commandIn(call)] : [];
    this.tell({ isAtWork: true, ...!isAllowed && { remark: `refused: ${call.title}`, refused } });
    // "Always" would be written into the user's own settings.
    const wanted = isAllowed ? "allow_once" : "reject_once";
    const optionId = options.find(({ kind }) => kind === wanted)?.optionId;
    return { outcome: optionId ? { outcome: "selected", optionId } : { outcome: "cancelled" } };
  }
}

function mayCall(
  call: acp.ToolCallUpdate,
  { permissions, commands, isConfined }: PresetRequest,
): boolean {
  const { kind } = call;
  if (permissions === "review") return LOOKING.includes(kind ?? "other");
  if (permissions !== "edit" || isConfined) return true;
  if (kind === "execute") return commands.includes(commandIn(call));
  return kind !== "fetch" && kind !== "switch_mode";
}

function commandIn({ rawInput, title }: acp.ToolCallUpdate): string {
  return (rawInput as Json)?.command ?? title;
}

async function chooseModel(
  agent: acp.ClientContext,
  { sessionId, configOptions }: acp.NewSessionResponse,
  model: string,
): Promise<void> {
  const configId = configOptions?.find(({ category }) => category === "model")?.id;
  if (configId) {
    await agent.request("session/set_config_option", { sessionId, configId, value: model });
  } else {
    // Gemini CLI still has the method that came before those options.
    await agent.request("session/set_model", { sessionId, modelId: model });
  }
}

function eventOf(update: acp.SessionUpdate): ClientEvent {
  switch (update.sessionUpdate) {
    case "agent_message_chunk":
      return { said: update.content.type === "text" ? update.content.text : undefined };
    case "agent_thought_chunk":
      return { isAtWork: true };
    case "tool_call":
      return { did: toolCall(update.title, update.rawInput) };
    case "usage_update": {
      const resetsAt = (update._meta as Json)?.["_claude/rateLimit"];
      return {
        dollars: update.cost?.currency === "USD" ? sum(update.cost.amount) : undefined,
        resetsAt: resetsAt?.status === "rejected" ? resetsAt.resetsAt : undefined,
      };
    }
    default:
      return {};
  }
}

/** The protocol has no settled place for a turn's tokens. These are the two in use. */
function tokensOf({ usage, _meta }: Json): Usage | undefined {
  const counted = _meta?.quota?.token_count;
  if (!usage) return counted && tokens(counted.input_tokens, counted.output_tokens);
  return tokens(
    sum(usage.inputTokens, usage.cachedReadTokens, usage.cachedWriteTokens),
    sum(usage.outputTokens, usage.thoughtTokens),
  );
}

function errorText({ code, message, data }: acp.RequestError): string {
  const details = data ? ` ${JSON.stringify(data)}` : "";
  return `${code === LIMIT_REACHED ? "usage limit: " : ""}${message}${details} (${code})`;
}
