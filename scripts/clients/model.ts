/** A model on loopback that follows a script, so that real coding agents can run offline. */
import { ANTHROPIC, type Dialect, GEMINI, OPENAI, type Reply, type Turn } from "./dialects.ts";

export type { Reply, Turn };

/** Decides the model's next move. A call may name a tool by the end of its name. A response is
 * sent as it is. */
export type Script = (turn: Turn) => Reply | Response | Promise<Reply>;

interface ScriptedModel extends AsyncDisposable {
  url: string;
  /** Every request that the script answered. */
  turns: Turn[];
}

const ROUTES: [RegExp, Dialect][] = [
  [/\/messages$/, ANTHROPIC],
  [/\/responses$/, OPENAI],
  [/:(?:streamG|g)enerateContent$/, GEMINI],
];

/** `onRequest` also hears of the requests that the script is not asked about. */
export function serveModel(script: Script, onRequest?: () => unknown): ScriptedModel {
  const turns: Turn[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname } = new URL(request.url);
    const dialect = ROUTES.find(([path]) => path.test(pathname))?.[1];
    if (!dialect || request.method !== "POST") return Response.json({}, { status: 404 });
    const text = await request.text();
    await onRequest?.();
    const turn = { text, ...dialect.read(JSON.parse(text)) };
    // Clients also ask for titles and summaries, and offer no tools then. Gemini CLI asks for a tag.
    if (turn.tools.length === 0) {
      const say = text.includes("<state_snapshot>") ? "<state_snapshot>OK</state_snapshot>" : "OK";
      return dialect.write({ say }, pathname);
    }
    turns.push(turn);
    const reply = await script(turn);
    return reply instanceof Response
      ? reply
      : dialect.write(withOfferedName(reply, turn), pathname);
  });
  return {
    url: `http://127.0.0.1:${server.addr.port}`,
    turns,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}

/** A script that makes these calls one after another, and then ends its turn. */
export function inOrder(...replies: Reply[]): Script {
  return ({ results }) => replies[results.length] ?? { say: "Finished." };
}

/** Each client puts a prefix of its own before the name of an MCP tool. */
function withOfferedName(reply: Reply, { tools }: Turn): Reply {
  if (!("call" in reply) || tools.includes(reply.call)) return reply;
  const call = tools.find((name) => name.endsWith(reply.call));
  return call ? { ...reply, call } : { say: `I was not offered the tool ${reply.call}.` };
}
