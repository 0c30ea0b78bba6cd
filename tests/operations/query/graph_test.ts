import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import * as fc from "fast-check";
import { showingOnly } from "../../../src/plan/lists/views.ts";
import { structureOf } from "../../../src/plan/query/graph_structure.ts";
import { assertRefused, idsOf, planWith, times } from "../../support/linked_plans.ts";
import { hasSamples, Project, SAMPLES } from "../../support/project.ts";

Deno.test("graph gives the structure of the plan, aware of status", async () => {
  const project = Project.copy();
  await project.apply("archive", { id: "H5" });
  const graph = await project.call("graph");
  const node = (id) => graph.nodes.find((node) => node.id === id);
  assert.deepEqual(graph.layers.slice(1), [["M3", "H4", "M7"], ["M4", "M5"]]);
  assert.deepEqual(graph.isolated, ["H6", "L2", "L3", "L4", "T1", "T2"]);
  assert.deepEqual(graph.criticalPath, ["M6", "M7", "M5"]);
  assert.deepEqual(graph.blockers[0], { id: "M6", blocks: ["M5", "M7"] });
  assert.deepEqual(
    ["H5", "M3", "M7", "H6"].map((id) => [node(id).state, ...node(id).blockers]),
    [["done"], ["ready"], ["waiting", "M6"], ["blocked"]],
  );
  assert.equal(node("H1"), undefined);
  assert.deepEqual(graph.edges.filter(({ kind }) => kind === "parent"), [
    { from: "M6", to: "M5", kind: "parent" },
    { from: "M7", to: "M5", kind: "parent" },
  ]);
});

Deno.test("structureOf agrees with the longest paths of any acyclic graph", async () => {
  const graphs = fc.tuple(
    fc.array(fc.boolean(), { minLength: 9, maxLength: 9 }),
    fc.uniqueArray(fc.nat(80), { maxLength: 40 }),
  );
  await fc.assert(
    fc.property(graphs, ([done, cells]) => {
      const links = cells.map((cell) => ({ from: `${cell % 9}`, to: `${Math.floor(cell / 9)}` }))
        .filter(({ from, to }) => from > to);
      const nodes = done.map((isDone, id) => ({ id: `${id}`, isDone }));
      const longest = (id, counts) =>
        !counts(id) ? 0 : 1 + Math.max(
          0,
          ...links.filter(({ to }) => to === id).map(({ from }) => longest(from, counts)),
        );
      const { order, layers, criticalPath } = structureOf(nodes, links);
      for (const { from, to } of links) assert.ok(order.indexOf(from) < order.indexOf(to));
      for (const { id } of nodes) assert.ok(layers[longest(id, () => true) - 1].includes(id));
      const most = Math.max(...nodes.map(({ id }) => longest(id, (other) => !done[other])));
      assert.equal(criticalPath.length, most > 1 ? most : 0);
    }),
    { seed: 4 },
  );
});

Deno.test("graph names a cycle that was typed by hand", async () => {
  const project = await planWith([{}, { dependsOn: "H1" }, {}]);
  project.replace("BACKLOG.md", /H1 — .*/, "$&\n- **Depends on:** H2, H77");
  const { cycles, order } = await project.call("graph");
  assert.deepEqual({ cycles, order }, { cycles: [["H1", "H2", "H1"]], order: ["H3"] });
  assert.match((await project.cli("graph")).stdout, /Cycle +H1 → H2 → H1/);
});

Deno.test("a title stays text in Mermaid and DOT", async () => {
  const project = await planWith([{ title: 'a"] --> X["<b>`c` #1; &lt; \\N 検索' }]);
  const line = async (format) =>
    (await project.call("graph", { format })).diagram.split("\n").find((line) => /H1/.test(line));
  assert.equal(
    await line("mermaid"),
    '  H1["H1 a#34;#93; --#62; X#91;#34;#60;b#62;#96;c#96; #35;1#59; #38;lt#59; #92;N 検索"]:::ready',
  );
  assert.ok((await line("dot")).includes('"H1 a\\"] --> X[\\"<b>`c` #1; &amp;lt; \\\\N 検索", '));
});

Deno.test("a view keeps its items, notes and positions", async () => {
  const project = Project.copy();
  await project.apply("view add", { name: "Mail", items: "H2,M2,M3", nodes: ["H5 1.5,-2 First"] });
  await project.apply("view update", { name: "mail", remove: "M2", nodes: [{ id: "H5", x: 0 }] });
  await project.apply("view rename", { name: "mail", to: "Post" });
  const { nodes, edges } = await project.call("graph", { view: "post" });
  assert.deepEqual(idsOf(nodes), ["H2", "M3", "H5"]);
  assert.deepEqual([nodes[2].x, nodes[2].y, nodes[2].note], [0, -2, "First"]);
  assert.deepEqual(edges, [{ from: "H5", to: "M3", kind: "dependency" }]);

  await assertRefused(project, "view add", { name: "POST" }, /already exists/);
  await assertRefused(project, "view update", { name: "Post", items: "L2,H99" }, /H99/);
  await project.apply("view delete", { name: "Post" });
  assert.deepEqual(project.snapshot(), Project.copy().snapshot());
  await assert.rejects(project.call("graph", { view: "Post" }), /unknown view/);
});

Deno.test("a view can show other links than the plan's, and be reset", async () => {
  const project = await planWith([{}, { dependsOn: "H1" }]);
  const view = showingOnly({ name: "Reverse", nodes: times(2, (n) => ({ id: `H${n}` })) }, {
    wanted: [{ from: "H2", to: "H1" }],
    planned: [{ from: "H1", to: "H2" }],
  });
  project.write(".stepwell/views.json", JSON.stringify({ version: 1, views: [view] }));
  assert.deepEqual((await project.call("graph", { view: "Reverse" })).order, ["H2", "H1"]);
  await project.apply("view update", { name: "Reverse", resetLinks: true });
  assert.deepEqual((await project.call("graph", { view: "Reverse" })).order, ["H1", "H2"]);
});

Deno.test("imported views have the structure that their source reports", {
  ignore: !hasSamples,
}, async () => {
  const sample = (name) => path.join(SAMPLES, "roadmap", name);
  const read = (name) => JSON.parse(fs.readFileSync(sample(name), "utf8"));
  const project = Project.fresh();
  await project.apply("import", { path: sample("project.json") });
  for (const [index, view] of read("project.json").dependencyViews.entries()) {
    const graph = await project.call("graph", { view: view.name });
    const source = (id) => view.nodes[idsOf(graph.nodes).indexOf(id)].taskId;
    const { topologicalOrder, layers, roots, leaves, isolatedTaskIds } =
      read("analysis.json")[index].data;
    assert.deepEqual(
      [graph.order, graph.roots, graph.leaves, graph.isolated, ...graph.layers]
        .map((ids) => ids.map(source)),
      [topologicalOrder, roots, leaves, isolatedTaskIds, ...layers],
    );
  }
});
