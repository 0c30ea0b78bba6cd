/** Does what `setup` tells the user to do, and nothing more. */
import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { join } from "pathe";
import { run } from "../support/programs.ts";
import type { AgentName } from "./agents.ts";

export interface Place {
  cwd: string;
  env: Record<string, string>;
  clearEnv: true;
}

interface UserStep {
  /** Where `setup` asks for it. */
  printed: RegExp;
  take(place: Place): unknown;
}

export const USER_STEPS: Record<AgentName, UserStep[]> = {
  claude: [{
    printed: /trust the folder/,
    // What Claude Code records when its dialog is accepted.
    take: ({ cwd, env }) =>
      Deno.writeTextFileSync(
        join(env.HOME!, ".claude.json"),
        JSON.stringify({ projects: { [cwd]: { hasTrustDialogAccepted: true } } }),
      ),
  }],
  codex: [
    {
      printed: /codex exec --trust/,
      take: (place) => run(["codex", "exec", "--trust", "Hello"], place),
    },
    { printed: /open \/hooks and trust/, take: trustCodexHook },
  ],
  gemini: [{
    printed: /GEMINI_CLI_TRUST_WORKSPACE=true/,
    take: ({ env }) => env.GEMINI_CLI_TRUST_WORKSPACE = "true",
  }],
  opencode: [],
};

/** Sends Codex's app server the requests that its /hooks screen sends. */
async function trustCodexHook(place: Place): Promise<void> {
  const options = { ...place, stdin: "piped", stdout: "piped", stderr: "null" } as const;
  await using server = new Deno.Command("codex", { args: ["app-server"], ...options }).spawn();
  const writer = server.stdin.getWriter();
  const lines = createInterface(Readable.from(server.stdout))[Symbol.asyncIterator]();
  const ask = async (method: string, params: object) => {
    await writer.write(
      new TextEncoder().encode(`${JSON.stringify({ id: method, method, params })}\n`),
    );
    while (true) {
      const { id, result, error } = JSON.parse((await lines.next()).value!);
      assert.ifError(error);
      if (id === method) return result;
    }
  };
  await ask("initialize", { clientInfo: { name: "stepwell-check", version: "0" } });
  const { data: [{ hooks: [hook] }] } = await ask("hooks/list", { cwds: [place.cwd] });
  assert.match(hook.command, /brief --hook$/);
  const value = { [hook.key]: { trusted_hash: hook.currentHash } };
  await ask("config/value/write", { keyPath: "hooks.state", value, mergeStrategy: "upsert" });
  await writer.close();
  await server.status;
}
