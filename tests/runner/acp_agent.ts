/** An agent of the Agent Client Protocol. It reaches a limit half way, and finishes when resumed. */
import fs from "node:fs";
import * as acp from "@agentclientprotocol/sdk";

const seen = (fact) => fs.appendFileSync(`${Deno.env.get("DESK")}/seen`, `${fact}\n`);
const options = ["allow_always", "allow_once", "reject_once"]
  .map((kind) => ({ kind, optionId: kind, name: kind }));
const configOptions = [
  { id: "m", name: "Model", category: "model", type: "select", currentValue: "a", options: [] },
];
const say = (client, text) =>
  client.notify("session/update", {
    sessionId: "s1",
    update: { sessionUpdate: "agent_message_chunk", content: { type: "text", text } },
  });

acp.agent({ name: "scripted" })
  .onRequest("initialize", () => ({ protocolVersion: 1, agentCapabilities: { loadSession: true } }))
  .onRequest("session/new", ({ params: { mcpServers: [{ name, env }] } }) => {
    seen(`new with ${name} for ${env.find(({ name }) => name === "STEPWELL_ITEM").value}`);
    return { sessionId: "s1", configOptions };
  })
  .onRequest("session/load", async ({ params, client }) => {
    seen(`load ${params.sessionId}`);
    await say(client, "A replayed message.");
    return { configOptions };
  })
  .onRequest("session/set_config_option", ({ params }) => {
    seen(`model ${params.value}`);
    return { configOptions };
  })
  .onRequest("session/prompt", async ({ params: { sessionId }, client }) => {
    if (!fs.existsSync("src/first")) {
      fs.writeFileSync("src/first", "");
      throw new acp.RequestError(-32003, "No more for now");
    }
    for (const command of ["sh check.sh", "sh other.sh"]) {
      const toolCall = { toolCallId: command, kind: "execute", title: command };
      const asked = { sessionId, toolCall, options };
      seen(
        `${command}: ${
          (await client.request("session/request_permission", asked)).outcome.optionId
        }`,
      );
    }
    fs.writeFileSync("src/second", "");
    await say(client, "Finished.");
    const update = {
      sessionUpdate: "usage_update",
      used: 1,
      size: 9,
      cost: { amount: 0.5, currency: "USD" },
    };
    await client.notify("session/update", { sessionId, update });
    return { stopReason: "end_turn", usage: { inputTokens: 7, outputTokens: 2, thoughtTokens: 1 } };
  })
  .connect(acp.ndJsonStream(Deno.stdout.writable, Deno.stdin.readable));
