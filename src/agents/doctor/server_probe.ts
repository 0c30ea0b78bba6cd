/** Starts a server as a client's entry says, and asks it who it is and what it offers. */
import { isObject } from "../../base/json.ts";
import { VERSION } from "../../base/version.ts";
import { absolutePath, host } from "../../host/mod.ts";
import { tryCommand } from "../../process/try_command.ts";
import { type PresentEntry, wordsOf } from "../setup/server_entry.ts";

export type ServerAnswer =
  | { version: string; tools: number }
  | { failure: string; blamesOptions?: boolean };

const USAGE_EXIT_CODE = 2;
const VARIABLE = /\$\{(?:env:)?(\w+)(?::-([^}]*))?\}|\{env:(\w+)\}/g;

/** In a revision that every release of stepwell speaks. */
const REQUESTS = [
  {
    id: 1,
    method: "initialize",
    params: {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "stepwell-doctor", version: VERSION },
    },
  },
  { method: "notifications/initialized" },
  { id: 2, method: "tools/list" },
].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("");

/** Entries that start the same server share one start. */
export class ServerProbe {
  readonly #answers = new Map<string, Promise<ServerAnswer>>();

  constructor(private readonly root: string) {}

  ask(entry: PresentEntry): Promise<ServerAnswer> {
    const variables = [entry.env, entry.environment].find(isObject) ?? {};
    const place = {
      cwd: absolutePath(this.#filledIn(entry.cwd ?? "."), this.root),
      env: Object.fromEntries(
        Object.entries(variables).map(([name, value]) => [name, this.#filledIn(value)]),
      ),
    };
    const words = wordsOf(entry).map((word) => this.#filledIn(word));
    const key = JSON.stringify([words, place]);
    if (!this.#answers.has(key)) this.#answers.set(key, askServer(words, place));
    return this.#answers.get(key)!;
  }

  /** Clients fill in variables, each in a spelling of its own. */
  #filledIn(value: unknown): string {
    return String(value).replace(VARIABLE, (_, name, fallback = "", other) => {
      const isRoot = name === "workspaceFolder" || name === "CLAUDE_PROJECT_DIR";
      return isRoot ? this.root : host.env(name ?? other) ?? fallback;
    });
  }
}

async function askServer(
  words: string[],
  place: { cwd: string; env: Record<string, string> },
): Promise<ServerAnswer> {
  if (!words[0]) return { failure: "the entry names no command" };
  const { stdout, failure, exitCode } = await tryCommand(words, { ...place, stdin: REQUESTS });
  if (failure) return { failure, blamesOptions: exitCode === USAGE_EXIT_CODE };
  try {
    const replies = stdout.trim().split("\n").map((line) => JSON.parse(line));
    const [hello, listing] = [1, 2].map((id) => replies.find((reply) => reply.id === id).result);
    if (hello.serverInfo.name === "stepwell") {
      return { version: hello.serverInfo.version, tools: listing.tools.length };
    }
  } catch { /* Whatever it printed is not what a client expects. */ }
  return { failure: `${words[0]} did not answer as stepwell's MCP server` };
}
