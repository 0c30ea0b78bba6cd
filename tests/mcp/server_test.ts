import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { pathToFileURL } from "node:url";
import { VERSION } from "../../src/base/version.ts";
import { fitReply } from "../../src/mcp/reply_size.ts";
import { connect } from "../support/mcp.ts";
import { B, BA, backlog, P, PA, phase, progress } from "../support/plans.ts";
import { Project, STEPWELL } from "../support/project.ts";

Deno.test("a client goes from docs_init to an archived phase", async () => {
  const project = Project.of();
  await using mcp = await connect({ args: [], cwd: project.root });
  assert.deepEqual(mcp.client.getServerVersion(), { name: "stepwell", version: VERSION });
  assert.match(mcp.client.getInstructions(), /only in a project that has those files/);
  const { code, missing } = JSON.parse(await mcp.error("backlog_list"));
  assert.deepEqual([code, missing], ["PROJECT_NOT_INITIALIZED", [B, P, BA, PA]]);
  assert.equal((await mcp.call("docs_validate")).findings[0].file, project.root);

  const apply = async (tool, input) => {
    const { planId, applied } = await mcp.call(tool, input);
    const result = await mcp.call(tool, { ...input, dryRun: false, planId });
    assert.deepEqual([applied, result.applied, result.verification.ok], [false, true, true]);
    return result;
  };
  assert.equal((await mcp.call("docs_init", { locale: "de" })).written.length, 4);
  assert.equal(
    (await apply("backlog_add", { section: "HOCH", title: "Gießen", priority: "🟠" })).id,
    "H1",
  );
  await apply("backlog_add", { title: "Fax", priority: "low" });
  await apply("backlog_update", { id: "H1", text: "- **Ort:** `beet.ts`", position: 1 });
  await apply("backlog_remove", { id: "L1", note: "Nein" });
  const steps = [{ step: "1.1", name: "Gießen (H1/1)" }, { step: "1.2", name: "Ernten" }];
  await apply("progress_plan_phase", { phase: "Phase 1 — Beet", steps });
  await apply("progress_update", { phase: "Phase 1", step: "1.1", status: "🔄" });
  assert.deepEqual((await mcp.call("docs_status")).runningPhases, ["Phase 1 — Beet"]);
  await apply("archive_item", { id: "H1", note: "fertig" });
  const done = await apply("progress_update", {
    phase: 1,
    step: ["1.1", "1.2"],
    status: "done",
    note: "grün",
  });
  assert.equal(done.completedPhase, true);

  assert.equal((await mcp.call("progress_show", { phase: "Beet" })).verification, "grün");
  assert.equal((await mcp.call("backlog_show", { id: "H1" })).archive.doneLine, "fertig");
  assert.deepEqual(Object.keys(await mcp.call("backlog_show", { id: "L1" })), [
    "id",
    "state",
    "archive",
  ]);
  assert.equal((await mcp.call("progress_list", { status: "✅" })).count, 3);
  const { content, structuredContent } = await mcp.raw("docs_validate", { structured: true });
  assert.equal(content[0].text, '{"findings":[],"warnings":[],"acknowledged":[],"ok":true}');
  assert.deepEqual(structuredContent, JSON.parse(content[0].text));
});

Deno.test("team_sync says that it reaches a remote, also where no command may run", async () => {
  await using mcp = await connect({ args: ["mcp", "--tools", "git"] });
  const { annotations } = (await mcp.client.listTools()).tools.find((t) => t.name === "team_sync");
  assert.deepEqual([annotations.destructiveHint, annotations.openWorldHint], [true, true]);
});

Deno.test("tools/list is small, annotated, and in the schema subset that all clients take", async () => {
  await using mcp = await connect();
  await using all = await connect({ args: ["mcp", "--tools", "plan,roadmap,flow,pipeline,git"] });
  const { tools } = await mcp.client.listTools();
  assert.ok(tools.length <= 22, `${tools.length} tools`);
  assert.ok(
    JSON.stringify({ tools }).length <= 18_000,
    `${JSON.stringify({ tools }).length} characters`,
  );
  const hints = {
    "true false true false":
      "echo docs_status docs_validate backlog_list backlog_show progress_list progress_show",
    "false true false false": "backlog_update archive_item backlog_remove docs_repair",
    "false false false false": "progress_update progress_plan_phase backlog_add docs_init",
  };
  for (const [expected, names] of Object.entries(hints)) {
    for (const name of names.split(" ")) {
      assert.equal(
        Object.values(tools.find((tool) => tool.name === name).annotations).join(" "),
        expected,
        name,
      );
    }
  }
  const everyTool = (await all.client.listTools()).tools;
  for (const name of ["pipeline_run", "pipeline_check", "workstream_sync", "archive_item"]) {
    const { destructiveHint, openWorldHint } = everyTool.find((t) => t.name === name).annotations;
    assert.deepEqual([name, destructiveHint, openWorldHint], [name, true, true]);
  }
  const readers = everyTool.filter(({ annotations }) => annotations.readOnlyHint);
  assert.deepEqual(readers.filter(({ name }) => name.endsWith("web_interface")), []);
  const check = ({ type, items, properties = {}, ...rest }) => {
    assert.equal(typeof type, "string");
    assert.equal(type === "array", items !== undefined);
    assert.deepEqual(
      Object.keys(rest).filter((key) => !/^(description|enum|default|minimum|required)$/.test(key)),
      [],
    );
    [...Object.values(properties), ...items ? [items] : []].forEach(check);
  };
  for (const { inputSchema } of everyTool) check(inputSchema);
});

Deno.test("takes what clients really send, and survives what they should not", async () => {
  const { root } = Project.copy();
  await using mcp = await connect();
  const listed = await mcp.call("backlog_list", {
    root,
    priority: '["red"]',
    open: "true",
    section: null,
    fields: "id",
  });
  assert.deepEqual(listed.items, [{ id: "K2" }]);
  assert.equal((await mcp.call("backlog_list", { root, priority: [] })).count, 15);
  assert.deepEqual(
    (await mcp.call("backlog_show", { root, id: "K2", verbose: 1 })).ignoredArguments,
    ["verbose"],
  );
  assert.match(
    await mcp.error("backlog_add", { root, title: "x", priority: "soon" }),
    /^invalid priority "soon"/,
  );
  assert.match(await mcp.error("backlog_show", { root }), /^missing id/);
  assert.match(await mcp.error("progress_show", { root, phase: "9" }), /^unknown phase: 9/);
  await assert.rejects(mcp.raw("pipeline_run"), { code: -32602, message: /--tools plan,pipeline/ });
  assert.equal((await mcp.raw("echo", { text: "still here" })).content[0].text, "still here");
});

Deno.test("the root falls back to --root, STEPWELL_ROOT, the client's roots and the working folder", async () => {
  const named = (title) => Project.fresh({ [B]: backlog(`### [ ] H1 — ${title} — 🟠`) });
  const [flag, variable, cwd] = ["flag", "variable", "cwd"].map(named);
  const parent = Project.of();
  const spaced = parent.path("my plän");
  Deno.renameSync(named("roots").root, spaced);
  const roots = [parent.root, spaced].map((folder) => ({ uri: pathToFileURL(folder).href }));
  const answering = (handler) => ({
    capabilities: { roots: {} },
    prepare: (client) => client.setRequestHandler("roots/list", handler),
  });
  const found = async (options) => {
    await using mcp = await connect({ cwd: cwd.root, ...options });
    return (await mcp.call("backlog_show", { id: "H1" })).item.title;
  };
  const [withRoots, env] = [answering(() => ({ roots })), { STEPWELL_ROOT: variable.root }];
  assert.deepEqual(
    await Promise.all([
      found({ ...withRoots, env, args: ["mcp", "--root", flag.root] }),
      found({ ...withRoots, env }),
      found(withRoots),
      found(answering(() => new Promise(() => {}))),
    ]),
    ["flag", "variable", "roots", "cwd"],
  );
});

Deno.test("replies stay below the clients' limit, and say what was left out", async () => {
  const items = Array.from(
    { length: 600 },
    (_, at) => `### [ ] H${at + 1} — Item — 🟠\n- **A:** ${"b".repeat(150)}\n`,
  );
  const { root } = Project.fresh({ [B]: backlog(...items) });
  await using mcp = await connect({ args: ["mcp", "--root", root] });
  const { changes: [change], notice } = await mcp.call("archive_item", { id: "H1" });
  assert.deepEqual([change.before, change.after], [undefined, undefined]);
  assert.match(change.diff, /^@@ -\d+,\d+ \+\d+,\d+ @@\n[^]{0,600}$/);
  assert.match(notice, /before and after/);

  const ids = [];
  for (let offset = 0; offset !== undefined;) {
    const { content: [{ text }] } = await mcp.raw("backlog_list", { offset });
    const page = JSON.parse(text);
    assert.ok(text.length <= 60_000 && page.count === 600 && page.items.length < 600);
    ids.push(...page.items.map(({ id }) => id));
    offset = page.nextOffset;
  }
  assert.deepEqual(ids, items.map((_, at) => `H${at + 1}`));

  const long = '"x\n'.repeat(90_000);
  const cut = fitReply({ id: "H1", item: { text: long, raw: long, title: "kept" } });
  assert.ok(cut.length <= 60_000);
  assert.deepEqual([JSON.parse(cut).item.title, JSON.parse(cut).truncated], ["kept", true]);
});

Deno.test("--detail patch makes short previews the default", async () => {
  await using mcp = await connect({ args: ["mcp", "--detail", "patch"], cwd: Project.copy().root });
  const { items } = await mcp.call("backlog_list", { priority: ["test"], limit: 1 });
  assert.deepEqual([items[0].id, items[0].text], ["T1", undefined]);
  const preview = (detail) => mcp.call("archive_item", { id: "L2", detail });
  assert.deepEqual(Object.keys((await preview()).changes[0]), ["file", "description", "diff"]);
  assert.deepEqual(Object.keys((await preview("diff")).changes[0]), [
    "file",
    "description",
    "before",
    "after",
    "diff",
  ]);
  assert.deepEqual(Object.keys((await preview("summary")).changes[0]), [
    "file",
    "description",
    "beforeLines",
    "afterLines",
  ]);
});

Deno.test("resources", async () => {
  const project = Project.fresh({
    [B]: `\uFEFF${backlog("### [ ] H1 — Leak — 🟠", "- **Fix:** Seal.")}`,
    [P]: progress([phase("Phase 1 — A/B", "1.1 Seal (H1/1)", "1.2 X7 (X9/2)")], [
      "| 1.1 | Seal | 🔄 |",
    ]),
  });
  await using mcp = await connect();
  const base = `stepwell://${encodeURIComponent(project.root)}`;
  const read = async (uri) => (await mcp.client.readResource({ uri })).contents[0].text;
  for (
    const [name, file] of [["backlog", B], ["progress", P], ["archive/backlog", BA], [
      "archive/progress",
      PA,
    ]]
  ) {
    assert.equal(await read(`${base}/${name}`), project.read(file));
  }
  assert.equal(
    JSON.parse(await read(`${base}/hashes`))[B],
    createHash("sha256").update(project.read(B)).digest("hex"),
  );
  assert.equal(
    await read(`${base}/phase/${encodeURIComponent("A/B")}`),
    [
      phase("Phase 1 — A/B", "1.1 Seal (H1/1)", "1.2 X7 (X9/2)"),
      "**Progress:**",
      "| # | Step | Status |\n| --- | --- | --- |\n| 1.1 | Seal | 🔄 |",
      "### H1 — Leak — 🟠\n\n- **Fix:** Seal.",
      "> unresolved refs: X9/2",
    ].join("\n\n"),
  );
  await assert.rejects(read(`${base}/archive/other`), /unknown kind/);
  await assert.rejects(read(`${base}/phase/9`), /unknown phase/);

  const { resources } = await mcp.client.listResources();
  assert.equal(resources[0].name, "template: backlog");
  const texts = await Promise.all(resources.map(({ uri }) => read(uri)));
  const { root } = Project.of(
    Object.fromEntries([B, P, BA, PA].map((path, at) => [path, texts[at]])),
  );
  assert.deepEqual((await mcp.call("docs_status", { root })).warnings, []);
  const names = (await mcp.client.listResourceTemplates()).resourceTemplates.map(({ name }) =>
    name
  );
  assert.deepEqual(names.slice(0, 6).sort(), [
    "archive",
    "backlog",
    "hashes",
    "phase",
    "progress",
    "templates",
  ]);
});

Deno.test("only protocol goes to stdout, and the server ends with its stdin", async () => {
  const call = (id, text) =>
    JSON.stringify({
      method: "tools/call",
      params: { name: "echo", arguments: { text } },
      jsonrpc: "2.0",
      id,
    });
  const input = ["{broken", '{"id":1}', call(2, "x".repeat(33 * 1024 * 1024)), call(3, "ä")].join(
    "\r\n",
  );
  const server = new Deno.Command(Deno.execPath(), {
    args: STEPWELL,
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  const [{ code, stdout }] = await Promise.all([
    server.output(),
    new Blob([input]).stream().pipeTo(server.stdin),
  ]);
  const replies = new TextDecoder().decode(stdout).trimEnd().split("\n").map((line) =>
    JSON.parse(line)
  );
  assert.deepEqual(
    replies.map(({ id, error, result }) => [id, error?.code ?? result.content[0].text]),
    [
      [null, -32700],
      [1, -32600],
      [2, -32600],
      [3, "ä"],
    ],
  );
  assert.match(replies[2].error.message, /limit of 32 MiB/);
  assert.equal(code, 0);
});

Deno.test("the server ends when its stdout breaks", async () => {
  const server = new Deno.Command(Deno.execPath(), {
    args: STEPWELL,
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  await server.stdout.cancel();
  const writer = server.stdin.getWriter();
  await writer.write(new TextEncoder().encode('{"jsonrpc":"2.0","id":1,"method":"ping"}\n'));
  assert.equal((await server.status).code, 0);
  await writer.close();
});
