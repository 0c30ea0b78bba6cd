import assert from "node:assert/strict";
import { idsOf, planWith, times } from "../support/linked_plans.ts";
import { connect } from "../support/mcp.ts";
import { Project } from "../support/project.ts";

const LONG = "A long sentence about what was done, and why it was done like that. ".repeat(30);

Deno.test("the default tools are few and short", async () => {
  await using mcp = await connect({ cwd: Project.copy().root });
  const { tools } = await mcp.client.listTools();
  assert.ok(tools.length <= 22, `${tools.length} tools`);
  assert.ok(JSON.stringify(tools).length <= 18_000, `${JSON.stringify(tools).length} characters`);
});

Deno.test("ready work, claims, search, the graph and batches work over MCP", async () => {
  await using mcp = await connect({ cwd: Project.copy().root });
  const { items } = await mcp.call("backlog_list", { ready: true, limit: 1 });
  assert.deepEqual([items[0].id, items[0].reason.includes("unblocks 4")], ["H5", true]);
  assert.equal((await mcp.call("backlog_claim", { assignee: "a", dryRun: false })).id, "H5");
  await mcp.call("backlog_claim", { id: "H5", release: true, dryRun: false });
  assert.match((await mcp.call("backlog_claim", {})).assignee, /^test \(project-\w+-\w{4}\)$/);
  assert.equal((await mcp.call("docs_search", { query: "pasword" })).results[0].id, "K1");
  assert.deepEqual((await mcp.call("backlog_graph", { id: "M4" })).order, ["H5", "M3", "M4"]);
  const operations = JSON.stringify([{ op: "backlog_add", title: "New", priority: "low" }]);
  const { planId } = await mcp.call("docs_batch", { operations });
  const { results } = await mcp.call("docs_batch", { operations, planId, dryRun: false });
  assert.deepEqual(idsOf(results), ["L5"]);
});

Deno.test("the roadmap set chooses by action", async () => {
  await using mcp = await connect({
    cwd: Project.copy().root,
    args: ["mcp", "--tools", "roadmap"],
  });
  await mcp.call("roadmap_tags", { action: "rename", name: "ui", to: "web", dryRun: false });
  assert.equal((await mcp.call("roadmap_tags", {})).tags[1].name, "web");
  assert.match(await mcp.error("roadmap_views", { name: "New" }), /list takes no name/);
  assert.match(await mcp.error("roadmap_views", { action: "add" }), /missing name/);
});

for (const [size, note] of [[3, "Done"], [300, LONG]]) {
  Deno.test(`an agent's loop stays within 4,000 characters, after ${size} dependencies`, async () => {
    const done = times(size, (n) => `H${n}`);
    const project = await planWith([
      ...times(size, (n) => ({ title: `Earlier work on the importer, part ${n}` })),
      { priority: "critical", text: "What is to be done. ".repeat(100).trim(), dependsOn: done },
      ...times(size, (n) => ({ priority: "low", status: "doing", assignee: `agent-${n}` })),
      ...done.map((id) => ({ op: "archive", id, note })),
      {
        op: "plan-phase",
        phase: "Phase 1 — Start",
        goal: note,
        steps: times(size, (n) => `1.${n} A step of the work${n === 2 ? " (K1)" : ""}`),
      },
      { op: "progress-update", phase: "1", step: "1.1", status: "running" },
    ]);
    await using mcp = await connect({ cwd: project.root, args: ["mcp", "--detail", "patch"] });
    const status = await mcp.call("docs_status", {});
    const claim = await mcp.call("backlog_claim", { assignee: "agent-0", dryRun: false });
    const preview = await mcp.call("archive_item", { id: "K1", note: "Done" });
    const applied = await mcp.call("archive_item", { id: "K1", note: "Done", dryRun: false });

    assert.equal(claim.doneNotes.length + (claim.omittedNotes ?? 0), size);
    assert.ok(claim.doneNotes.length >= 2);
    const sizes = [status, claim, preview, applied].map((reply) =>
      claim.item.text.split("\n")
        .reduce((rest, line) => rest.replaceAll(line, ""), JSON.stringify(reply)).length
    );
    assert.ok(sizes.reduce((sum, size) => sum + size) <= 4000, sizes.join(" + "));
  });
}

Deno.test("the roadmap set works on the root that a call names", async () => {
  const { root } = Project.copy();
  const elsewhere = Project.of();
  await using mcp = await connect({
    cwd: elsewhere.root,
    args: ["mcp", "--tools", "roadmap"],
    env: { STEPWELL_CONFIG_DIR: elsewhere.path("config") },
  });
  assert.equal((await mcp.call("roadmap_tags", { root, detail: "patch" })).tags.length, 7);
  await mcp.call("roadmap_views", { root, action: "add", name: "New", dryRun: false });
  assert.equal((await mcp.call("roadmap_views", { root })).views.at(-1).name, "New");
  const added = await mcp.call("roadmap_projects", { root, action: "add", path: "." });
  assert.equal(added.applied, true);
  assert.equal((await mcp.call("roadmap_projects", { root })).projects[0].figures.open, 15);
});

Deno.test("ten search results over MCP are short, and still show the match", async () => {
  const text = `${LONG}We chose a ferry. ${LONG}`;
  const project = await planWith(times(12, (n) => ({ title: `Plan the crossing ${n}`, text })));
  await using mcp = await connect({ cwd: project.root });
  const reply = await mcp.call("docs_search", { query: "ferry" });
  assert.equal(reply.results.length, 10);
  assert.deepEqual(Object.keys(reply.results[0]), ["id", "title", "state", "snippet"]);
  assert.match(reply.results[0].snippet, /We chose a ferry/);
  assert.ok(JSON.stringify(reply).length <= 1800, `${JSON.stringify(reply).length} characters`);
});
