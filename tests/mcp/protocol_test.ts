import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { startFolder } from "../../src/mcp/client.ts";
import { connect } from "../support/mcp.ts";
import { B, backlog } from "../support/plans.ts";
import { Project, STEPWELL } from "../support/project.ts";

const NEWEST = "2026-07-28";
const named = (title) => Project.fresh({ [B]: backlog(`### [ ] H1 — ${title} — 🟠`) });
const uriOf = (folder) => pathToFileURL(folder).href;

for (
  const revision of [NEWEST, "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"]
) {
  Deno.test(`the official client works when pinned to ${revision}`, async () => {
    const project = named("In the root");
    await using mcp = await connect({
      revision,
      cwd: named("Outside the roots").root,
      capabilities: { roots: {} },
      prepare: (client) =>
        client.setRequestHandler("roots/list", () => ({ roots: [{ uri: uriOf(project.root) }] })),
    });
    const { client } = mcp;
    assert.equal(client.getNegotiatedProtocolVersion(), revision);
    assert.match(client.getInstructions(), /stepwell keeps/);
    assert.ok((await client.listTools()).tools.some(({ name }) => name === "backlog_add"));
    await mcp.call("backlog_add", { title: "Once", priority: "low", dryRun: false });
    assert.equal(project.read(B).match(/Once/g).length, 1);
    const { messages } = await client.getPrompt({ name: "suggest-tasks" });
    assert.match(messages[0].content.text, /In the root/);
    const uri = `stepwell://${encodeURIComponent(uriOf(project.root))}/backlog`;
    assert.equal((await client.readResource({ uri })).contents[0].text, project.read(B));
    await assert.rejects(mcp.raw("nothing"), { code: -32602, message: /unknown tool: "nothing"/ });
  });
}

/** Sends the requests, ends stdin, and gives the replies by their place. */
async function exchange(...requests) {
  const lines = requests.map(([method, params], id) =>
    JSON.stringify({ jsonrpc: "2.0", id, method, params }) + "\n"
  );
  const options = { args: STEPWELL, stdin: "piped", stdout: "piped" };
  const server = new Deno.Command(Deno.execPath(), options).spawn();
  const [{ code, stdout }] = await Promise.all([
    server.output(),
    new Blob(lines).stream().pipeTo(server.stdin),
  ]);
  assert.equal(code, 0);
  const replies = new TextDecoder().decode(stdout).trimEnd().split("\n").map((l) => JSON.parse(l));
  return requests.map((_, place) => replies.find(({ id }) => id === place));
}

Deno.test("malformed parameters get the code for them and one plain sentence", async () => {
  const replies = await exchange(
    ["initialize", { protocolVersion: 1 }],
    ["tools/call", { arguments: {} }],
    ["tools/call", { name: "echo", arguments: [] }],
    ["prompts/get", { name: "suggest-tasks", arguments: { limit: 3 } }],
    ["resources/read", {}],
  );
  for (const { error } of replies) {
    assert.equal(error.code, -32602);
    assert.match(error.message, /^invalid parameters for \S+: params\.[^\n{]+$/);
  }
  assert.equal(
    replies[2].error.message,
    "invalid parameters for tools/call: params.arguments: expected object, received array",
  );
});

Deno.test("server/discover answers, and an open subscription does not outlive stdin", async () => {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": NEWEST,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const [discovered, , malformed] = await exchange(
    ["server/discover", { _meta }],
    ["subscriptions/listen", { _meta, notifications: { toolsListChanged: true } }],
    ["tools/call", { _meta, name: 7 }],
  );
  assert.deepEqual(discovered.result.supportedVersions, [NEWEST]);
  assert.match(malformed.error.message, /^invalid parameters for tools\/call: params\.name: /);
});

Deno.test("a working folder with a plan wins over the first root, if it lies in a root", () => {
  const [a, b, outside, bare] = [named("A"), named("B"), named("C"), Project.of()];
  const start = (roots, folder) => startFolder(roots.map(({ root }) => uriOf(root)), folder);
  assert.equal(start([a, b], b.root), b.root);
  assert.equal(start([a, b], b.path("docs")), b.path("docs"));
  assert.equal(start([a, b], outside.root), a.root);
  assert.equal(start([a, bare], bare.root), a.root);
  assert.equal(start([Project.of(), bare], bare.root), bare.root);
  assert.equal(start([], outside.root), outside.root);
  assert.equal(startFolder(["https://example.com/", uriOf(a.root)], outside.root), a.root);
  Deno.symlinkSync(b.root, bare.path("link"), { type: "junction" });
  assert.equal(start([a, { root: bare.path("link") }], b.root), b.root);
});

Deno.test("a root may be a file URI, and another URI is refused", async () => {
  const [parent, elsewhere] = [Project.of(), Project.of()];
  const root = parent.path("my plän #1");
  Deno.renameSync(named("Found").root, root);
  await using mcp = await connect({ cwd: elsewhere.root });
  const { changes } = await mcp.call("archive_item", { root: uriOf(root), id: "H1" });
  assert.ok(changes.every(({ file }) => Deno.statSync(file).isFile));
  assert.match(await mcp.error("docs_init", { root: "ssh://host/app" }), /nothing on this machine/);
  assert.deepEqual([...Deno.readDirSync(elsewhere.root)], []);
});
