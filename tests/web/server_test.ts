import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { createServer } from "node:net";
import { text } from "node:stream/consumers";
import { LIMITS } from "../../src/base/limits.ts";
import { CATALOG } from "../../src/catalog/mod.ts";
import { TRACKING_KEYS } from "../../src/plan/item/field_table.ts";
import { ALLOWED, RUNNABLE } from "../../src/web/allowed.ts";
import { startServer } from "../../src/web/server/server.ts";
import { connect } from "../support/mcp.ts";
import { isWindows, Project } from "../support/project.ts";
import { start } from "./support.ts";

const project = Project.copy();
let server;
Deno.test.beforeAll(async () => server = await start(project));
Deno.test.afterAll(() => server.stop());

/** Unlike `fetch`, it sends the headers as they are given. */
async function send(path, { body, headers, to = server } = {}) {
  const all = Object.entries({ authorization: `Bearer ${to.token}`, ...headers }).filter((
    [, value],
  ) => value);
  const method = body === undefined ? "GET" : "POST";
  const sent = request({
    host: "127.0.0.1",
    port: to.port,
    path,
    method,
    agent: false,
    headers: Object.fromEntries(all),
  });
  sent.end(typeof body === "object" ? JSON.stringify(body) : body);
  const [response] = await once(sent, "response");
  const content = await text(response);
  const json = response.headers["content-type"].startsWith("application/json")
    ? JSON.parse(content)
    : undefined;
  return { status: response.statusCode, headers: response.headers, content, json };
}

const ADD = { title: "From the page", priority: "low", dryRun: false };

async function assertRefused(status, path, options) {
  const before = project.snapshot();
  const reply = await send(path, options);
  assert.equal(reply.status, status, `${path}: ${reply.content}`);
  assert.ok(reply.json.error.hint);
  assert.deepEqual(project.snapshot(), before);
}

Deno.test("a route is its operation, with preview, history and undo", async () => {
  const before = project.read("BACKLOG.md");
  const preview = await send("/api/operations/add", { body: { ...ADD, dryRun: undefined } });
  assert.match(preview.json.changes[0].diff, /\+### \[ \] L5 — From the page/);
  assert.equal(project.read("BACKLOG.md"), before);
  const { entry } = (await send("/api/operations/add", { body: ADD })).json;
  assert.match(project.read("BACKLOG.md"), /L5 — From the page/);
  await send("/api/operations/undo", { body: { entry, dryRun: false } });
  assert.equal(project.read("BACKLOG.md"), before);
  await assertRefused(409, "/api/operations/show", { body: { id: "H99" } });
});

Deno.test("the address is on the loopback, and the server takes no other", async () => {
  assert.match(server.url, /^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}$/);
  const own = await startServer({ root: project.root, catalog: CATALOG, port: 0 });
  await own.close();
  assert.equal(own.host, "127.0.0.1");
});

Deno.test("every route needs this start's token", async () => {
  await using other = await start(project);
  assert.notEqual(other.token, server.token);
  for (const authorization of ["", "Bearer ", `Bearer ${other.token}`]) {
    const headers = { authorization };
    for (const route of ["board", "workspace", "phases", "needs", "events"]) {
      await assertRefused(401, `/api/${route}?token=${server.token}`, { headers });
    }
    await assertRefused(401, "/api/operations/add", { headers, body: ADD });
    await assertRefused(401, "/api/run/work", { headers, body: { dryRun: false } });
  }
});

Deno.test("another Host or Origin is refused, even with the token", async () => {
  for (const host of ["example.invalid", `localhost.example.invalid:${server.port}`]) {
    await assertRefused(403, "/", { headers: { host } });
    await assertRefused(403, "/api/operations/add", { headers: { host }, body: ADD });
  }
  for (const origin of ["http://example.invalid", "null", "http://127.0.0.1:1"]) {
    await assertRefused(403, "/api/operations/add", { headers: { origin }, body: ADD });
    await assertRefused(403, "/api/run/work", { headers: { origin }, body: { dryRun: false } });
  }
  assert.equal((await send("/api/board", { headers: { origin: server.origin } })).status, 200);
});

Deno.test("every reply has a policy that allows only the server's own files", async () => {
  for (const path of ["/", "/runs", "/assets/layout_worker.js", "/api/board", "/nothing"]) {
    const { headers } = await send(path);
    const policy = headers["content-security-policy"];
    assert.match(policy, /default-src 'none'.*script-src 'self';.*frame-ancestors 'none'/);
    assert.doesNotMatch(policy, /unsafe|\*|http|data:/);
    assert.equal(headers["x-content-type-options"], "nosniff");
    assert.equal(headers["access-control-allow-origin"], undefined);
  }
});

Deno.test("no file of the project is served", async () => {
  for (
    const path of [
      "/BACKLOG.md",
      "/assets/../BACKLOG.md",
      "/assets/..%2fBACKLOG.md",
      "/assets/constructor",
    ]
  ) {
    await assertRefused(404, path);
  }
});

Deno.test("only the served project and listed ones can be reached", async () => {
  const other = Project.fresh();
  await assertRefused(404, `/api/board?project=${encodeURIComponent(other.root)}`);
  await assertRefused(403, "/api/operations/add", { body: { ...ADD, root: other.root } });
  await assertRefused(403, "/api/operations/projects/add", { body: { path: other.root } });

  server.list({ other: other.root });
  const { id } = (await send("/api/workspace")).json.projects[1];
  await send(`/api/operations/add?project=${id}`, { body: ADD });
  assert.match(other.read("BACKLOG.md"), /L1 — From the page/);
  server.list({});
  await assertRefused(404, `/api/operations/add?project=${id}`, { body: ADD });
});

Deno.test("a broken list of projects is named, and the served project still works", async () => {
  server.config.write("projects.json", "{");
  assert.match((await send("/api/workspace")).json.problem, /projects\.json/);
  assert.equal((await send("/api/board")).json.cards.length, 20);
  server.list({});
});

Deno.test("no route takes a path or runs a command", async () => {
  for (const command of ["pipeline/run", "pipeline/check", "flow/spawn", "batch", "sync", "web"]) {
    await assertRefused(404, `/api/operations/${command}`, { body: {} });
  }
  const calls = [
    ["import", { path: project.path("BACKLOG.md") }],
    ["export", { output: project.path("out.json") }],
    ["archive", { id: "H3", verify: true, dryRun: false }],
    ["add", { ...ADD, commit: true }],
    ["flow/status", { flowFile: project.path("BACKLOG.md") }],
  ];
  for (const [command, body] of calls) {
    await assertRefused(403, `/api/operations/${command}`, { body });
  }
});

Deno.test("what is run comes from the project's files alone", async () => {
  const bodies = [
    { command: "true" },
    { agent: "acp:true" },
    { agent: ["claude"] },
    {
      review: "true",
    },
    { setup: "true" },
    { noSandbox: true },
    { check: ["npm test"] },
  ];
  for (const body of bodies) {
    for (const command of ["work", "plan"]) {
      await assertRefused(403, `/api/run/${command}`, { body });
    }
  }
  await assertRefused(404, "/api/run/pipeline/run", { body: {} });
  await assertRefused(404, "/api/operations/work", { body: {} });

  const backup = JSON.parse((await project.call("export", { format: "json" })).text);
  backup.files[".stepwell/work.yaml"] = "command: echo\n";
  const body = { content: JSON.stringify(backup), replace: true, dryRun: false };
  await assertRefused(409, "/api/operations/import", { body });
});

Deno.test("a server runs nothing for an opener who may not", async () => {
  const own = await startServer({ root: project.root, catalog: CATALOG, port: 0 });
  const { origin, searchParams } = new URL(await own.addressOf(project.root));
  const headers = { authorization: `Bearer ${searchParams.get("token")}` };
  const reply = await fetch(`${origin}/api/run/work`, { method: "POST", headers });
  const { error } = await reply.json();
  await own.close();
  assert.equal(error.code, "COMMANDS_DISABLED");
});

Deno.test("the allow-list names only operations and parameters that exist", async () => {
  for (const [command, names] of [ALLOWED, RUNNABLE].flatMap(Object.entries)) {
    const { operation } = await CATALOG.find((entry) => entry.command === command).load();
    const unknown = names.filter((name) => !(name in operation.params));
    assert.deepEqual(unknown, [], command);
  }
});

Deno.test("the allow-list has every field that the panel has a control for", () => {
  assert.deepEqual(TRACKING_KEYS.filter((key) => !ALLOWED.update.includes(key)), []);
});

Deno.test("an oversized request is refused, whether or not it says its length", async () => {
  const size = LIMITS.requestBytes + 1;
  for (const isAnnounced of [true, false]) {
    const sent = request(`${server.origin}/api/operations/import`, {
      method: "POST",
      headers: {
        authorization: `Bearer ${server.token}`,
        ...isAnnounced && { "content-length": size },
      },
    });
    // The answer must come before the request ends.
    sent.write(new Uint8Array(isAnnounced ? 1 : size));
    const [response] = await once(sent, "response");
    assert.equal(response.statusCode, 413);
    assert.match(await text(response), /32 MiB/);
    sent.destroy();
  }
  assert.equal((await send("/api/board")).status, 200);
});

Deno.test("a body that is no JSON object is a clear error", async () => {
  for (const body of ["{", "[]", "null", "7"]) {
    await assertRefused(400, "/api/operations/add", { body });
  }
});

Deno.test("a taken first port moves on, and a taken --port is an error", async () => {
  const holder = createServer().listen(0, "127.0.0.1");
  await once(holder, "listening");
  const { port } = holder.address();
  try {
    const moved = await startServer({ root: project.root, catalog: CATALOG, firstPort: port });
    await moved.close();
    assert.ok(moved.port > port);
    const { code, stderr } = await project.cli("web", "--no-open", "--port", `${port}`);
    assert.equal(code, 1);
    assert.match(stderr, new RegExp(`port ${port} is taken`));
  } finally {
    holder.close();
  }
});

Deno.test("pipeline dashboard opens on Runs, and ends cleanly", { ignore: isWindows }, async () => {
  await using dashboard = await start(project, { args: ["pipeline", "dashboard", "--port", "0"] });
  assert.equal(new URL(dashboard.url).pathname, "/runs");
  assert.equal(await dashboard.stop(), 0);
});

Deno.test("over MCP one server opens at once, serves each root asked for, and closes", async () => {
  await using mcp = await connect({ args: ["mcp", "--tools", "roadmap"], cwd: project.root });
  const { url } = await mcp.call("open_web_interface", { port: 0, noOpen: true });
  const { port, searchParams } = new URL(url);
  const to = { port, token: searchParams.get("token") };
  assert.equal((await send("/api/board", { to })).json.cards.length, 20);

  const second = new URL(
    (await mcp.call("open_web_interface", { root: Project.fresh().root, noOpen: true })).url,
  );
  assert.equal(second.port, port);
  assert.deepEqual((await send(`/api/board${second.search}`, { to })).json.cards, []);
  assert.match(
    await mcp.error("open_web_interface", { port: server.port, noOpen: true }),
    /already runs/,
  );
  assert.equal((await mcp.call("close_web_interface")).closed, true);
  assert.equal((await mcp.call("close_web_interface")).closed, false);
});
