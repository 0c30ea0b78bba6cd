import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { hasSamples, Project, SAMPLES } from "../support/project.ts";
import { moveIn } from "./sources.ts";

const ignore = !hasSamples;
const json = (name) => JSON.parse(fs.readFileSync(path.join(SAMPLES, "roadmap", name), "utf8"));

Deno.test("the roadmap-skill sample loses no text, and its views agree", { ignore }, async () => {
  const project = Project.of();
  const { tasks, tags, dependencyViews, project: about } = json("project.json");
  const input = { path: path.join(SAMPLES, "roadmap", "project.json") };
  const { item, sourceIdOf, warnings } = await moveIn(project, input);
  assert.equal(warnings, undefined);
  for (const task of tasks) {
    const { title, text, assignee = null, due = null, open, tags: names } = item(task.id);
    assert.deepEqual([title, assignee, due], [task.title, task.assignee, task.dueDate]);
    assert.equal(open, task.status !== "done");
    assert.deepEqual(names, task.tags.map((id) => tags.find((tag) => tag.id === id).name));
    const own = text.replace(/^[^]*?Imported from.*\n+/, "");
    assert.ok(own.startsWith(task.description), task.id);
  }
  for (const line of about.description.split("\n")) {
    assert.ok(project.read("PROGRESS.md").includes(line));
  }
  const analyses = json("analysis.json").map(({ data }) => data);
  assert.equal(analyses.length, dependencyViews.length);
  for (const { viewId, topologicalOrder, layers, roots, leaves, isolatedTaskIds } of analyses) {
    const view = dependencyViews.find(({ id }) => id === viewId);
    const graph = await project.call("graph", { view: view.name });
    const named = (ids) => ids.map(sourceIdOf);
    assert.deepEqual(
      [graph.order, graph.roots, graph.leaves, graph.isolated, ...graph.layers].map(named),
      [topologicalOrder, roots, leaves, isolatedTaskIds, ...layers],
    );
    assert.deepEqual(
      graph.nodes.map(({ x, y, note = null }) => [x, y, note]),
      view.nodes.map(({ x, y, note }) => [x, y, note]),
    );
  }
  assert.deepEqual((await project.call("import", input)).changes, []);
});

Deno.test("the Backlog.md sample loses no text", { ignore }, async () => {
  const project = Project.of();
  const folder = path.join(SAMPLES, "backlog-md");
  const { states, dependenciesOf, parentOf } = await moveIn(project, { path: folder });
  assert.deepEqual(states, {
    "TASK-1": "done",
    "TASK-2": "doing",
    "TASK-2.1": "todo",
    "TASK-3": "todo",
    "TASK-4": "done",
    "TASK-5": "dropped",
    "TASK-6": "todo",
    "DRAFT-1": "blocked",
  });
  assert.deepEqual(["TASK-2", "TASK-3", "TASK-6"].map(dependenciesOf), [
    ["TASK-1"],
    ["TASK-2", "TASK-2.1"],
    ["TASK-4"],
  ]);
  assert.equal(parentOf("TASK-2.1"), "TASK-2");

  const everything = Object.values(project.snapshot()).join("\n");
  const backlog = path.join(folder, "backlog");
  const lines = fs.readdirSync(backlog, { recursive: true }).filter((name) => name.endsWith(".md"))
    .flatMap((name) => fs.readFileSync(path.join(backlog, name), "utf8").split(/^---$/m).slice(2))
    .flatMap((body) => body.split("\n"))
    .filter((line) => !/^(<!--|## Description|## Comments|author:|created:|$)/.test(line));
  assert.ok(lines.length > 20);
  assert.deepEqual(lines.filter((line) => !everything.includes(line)), []);
  assert.deepEqual((await project.call("import", { path: backlog })).changes, []);
});

/** Open and finished tasks, counted by hand. */
const PUBLIC = {
  "kiro/cc-sdd": [28, 0],
  "kiro/task-orchestrator-mcp": [9, 0],
  "openspec/nextRush": [0, 34],
  "ralph/xrpl-cli-ng": [3, 0],
  "spec-kit/langgraph-app": [0, 50],
  "task-master/tursi-ai": [8, 32],
  "todo/gistory": [3, 25],
  "todo/pyisc": [9, 4],
  "todo/sfasta": [15, 0],
  "todo/sql-ddl-to-json-schema": [3, 17],
  "todo/vscode-bootty": [0, 12],
};

Deno.test("the public samples keep their counts and every task's words", { ignore }, async () => {
  for (const [name, expected] of Object.entries(PUBLIC)) {
    const project = Project.copy(path.join(SAMPLES, "public", name));
    const [[file, source]] = Object.entries(project.snapshot());
    const { counts, report } = await moveIn(project, {});
    assert.deepEqual([counts.open, counts.done], expected, name);
    assert.deepEqual((await project.call("import")).changes, [], name);

    const { [file]: _, ...plan } = project.snapshot();
    const words = new Set(`${Object.values(plan)} ${report}`.match(/[\p{L}\d]+/gu));
    const tasks = file.endsWith(".json")
      ? source.match(/(?<="(?:title|description|details|testStrategy|notes)": ).*"/g).map((text) =>
        JSON.parse(text)
      )
      : source.match(name.startsWith("todo") ? /^\s*[-*] .*/gm : /^- \[.\] [T\d].*|^ +- .*/gm);
    const lost = tasks.join("\n").replace(/\[.\]( None)?|\(P\)/g, "").match(/[\p{L}\d]+/gu)
      .filter((word) => !words.has(word));
    assert.deepEqual(lost, [], name);
  }
});
