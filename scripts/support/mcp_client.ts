/** The official MCP client on a server process, for tests and scripts alike. */
import {
  type CallToolRequestOptions,
  type CallToolResult,
  Client,
  type ClientOptions,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

interface SessionOptions {
  cwd?: string;
  env?: Record<string, string>;
  /** What the client calls itself. */
  name?: string;
  /** The only revision of the protocol that the client accepts. */
  revision?: string;
  capabilities?: ClientOptions["capabilities"];
  /** Sets the client's handlers before it connects. */
  prepare?(client: Client): void;
}

type Call<Result> = (
  tool: string,
  input?: Record<string, unknown>,
  options?: CallToolRequestOptions,
) => Promise<Result>;

/** Use it with `await using`. */
export interface McpSession extends AsyncDisposable {
  client: Client;
  /** The tool's result as the protocol gives it. */
  raw: Call<CallToolResult>;
  /** The text of a call that must succeed. */
  text: Call<string>;
  /** The JSON of a call that must succeed. */
  call: Call<unknown>;
  /** The text of a call that must fail. */
  error: Call<string>;
}

const PATIENCE = { timeout: 300_000 };
const FIRST_WITHOUT_HANDSHAKE = "2026-07-28";

export async function connect(
  [command, ...args]: readonly string[],
  { cwd, env, name = "test", revision, capabilities, prepare }: SessionOptions,
): Promise<McpSession> {
  const client = new Client({ name, version: "0" }, { capabilities, ...pinnedTo(revision) });
  prepare?.(client);
  await client.connect(new StdioClientTransport({ command: command!, args, cwd, env }), PATIENCE);

  const raw: Call<CallToolResult> = (name, input = {}, options) =>
    client.callTool({ name, arguments: input }, { ...PATIENCE, ...options });
  const expecting = (toFail: boolean): Call<string> => async (tool, ...rest) => {
    const { content, isError = false } = await raw(tool, ...rest);
    const text = content.map((part) => part.type === "text" ? part.text : "").join("");
    if (isError !== toFail) throw new Error(`${tool} ${toFail ? "succeeded" : "failed"}: ${text}`);
    return text;
  };
  const text = expecting(false);
  return {
    client,
    raw,
    text,
    call: async (...call) => JSON.parse(await text(...call)),
    error: expecting(true),
    [Symbol.asyncDispose]: () => client.close(),
  };
}

function pinnedTo(revision: string | undefined): ClientOptions {
  if (!revision) return {};
  return revision < FIRST_WITHOUT_HANDSHAKE
    ? { supportedProtocolVersions: [revision] }
    : { versionNegotiation: { mode: { pin: revision } } };
}
