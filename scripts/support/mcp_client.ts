// @ts-types="@modelcontextprotocol/sdk/client/index"
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
// @ts-types="@modelcontextprotocol/sdk/client/stdio"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

/** A real SDK client on a server process. Use it with `await using`. */
export interface McpSession extends AsyncDisposable {
  client: Client;
  /** The text of a call that must succeed. */
  call(name: string, input?: Record<string, unknown>): Promise<string>;
}

const PATIENCE = { timeout: 300_000 };

export async function connect(
  [command, ...args]: readonly string[],
  options: { cwd: string; env?: Record<string, string> },
): Promise<McpSession> {
  const client = new Client({ name: "stepwell-scripts", version: "0" });
  await client.connect(new StdioClientTransport({ command: command!, args, ...options }), PATIENCE);
  return {
    client,
    async call(name, input = {}) {
      const result = await client.callTool({ name, arguments: input }, undefined, PATIENCE);
      const text = (result.content as { text: string }[]).map(({ text }) => text).join("");
      if (result.isError) throw new Error(`${name} failed: ${text}`);
      return text;
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}
