/** What is ready after an import is what was ready in the source. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Project } from "../../support/project.ts";
import { backlogTask, beads, link, moveIn, readyTitles, rounds } from "../sources.ts";

const task = (id, more) => ({ id, title: `t${id}`, status: "pending", ...more });

Deno.test("Task Master's held-back tasks and subtasks are not ready", async () => {
  const project = Project.fresh();
  const family = (id, more) => task(id, { subtasks: [`s${id}`], ...more });
  const tasks = [
    task(1),
    family(2, { dependencies: [1] }),
    ...["done", "deferred", "cancelled", "review", "odd"].map((status, index) =>
      family(index + 3, { status })
    ),
    task(8, { dependencies: [5] }),
    task(9, { dependencies: [99] }),
    family(10, { dependencies: [3] }),
  ];
  const { item, states } = await moveIn(project, JSON.stringify({ tasks }));
  assert.deepEqual(await readyTitles(project), ["s10", "t1"]);
  assert.equal(states["3.1"], "blocked");
  assert.match(item("3.1").text, /Blocked because:\*\* its parent 3 is done/);
});

Deno.test("Task Master's subtasks of a task in progress do not wait for what it depends on", async () => {
  const project = Project.fresh();
  const subtasks = [task(1, { title: "a" }), task(2, { title: "b", dependencies: [1] })];
  const tasks = [
    task(1),
    task(2, { status: "in-progress", dependencies: [1], subtasks }),
    task(3, { status: "in-progress", subtasks: ["c"] }),
  ];
  const { dependenciesOf, parentOf, report } = await moveIn(project, JSON.stringify({ tasks }));
  assert.deepEqual([dependenciesOf("2"), parentOf("3.1")], [["1", "2.1", "2.2"], "3"]);
  assert.match(report, /^2\.1 has its parent 2 as text only: that task waits for 1,/);
  assert.deepEqual(await readyTitles(project), ["a", "c", "t1"]);
});

const backlog = (tasks) =>
  Project.of(Object.fromEntries(
    Object.entries(tasks).map((
      [id, more],
    ) => [`backlog/tasks/task-${id}.md`, backlogTask(id, id, more)]),
  ));

Deno.test("Backlog.md's subtasks wait only for their own dependencies", async () => {
  const project = backlog({
    a: "",
    b: "dependencies: [a]",
    b1: "parent_task_id: b",
    b2: "parent_task_id: b\ndependencies: [b1]",
    c: "dependencies: [a]",
    c1: "parent_task_id: c\ndependencies: [a]",
    d: "status: On Hold",
    d1: "parent_task_id: d",
    e: "",
    e1: "parent_task_id: e\ndependencies: [e]",
    f: "",
    f1: "parent_task_id: f",
  });
  project.write("backlog/config.yml", "project_name: Kiln");
  const { parentOf, item, report } = await moveIn(project, {});
  assert.deepEqual(["b1", "c1", "f1"].map(parentOf), [undefined, "c", "f"]);
  assert.match(item("b1").text, /Part of:\*\* b$/);
  assert.match(report, /^f is ready in the source; here its subtasks go first$/m);
  assert.deepEqual(await rounds(project), ["a b1 d1 e f1", "b2 c1 e1 f", "b c"]);
});

Deno.test("Backlog.md waits for a dropped task, unless that is in its last column", async () => {
  for (const [last, ready] of [["Done", []], ["Wontfix", ["c"]]]) {
    const project = backlog({
      a: "status: Wontfix",
      c: "dependencies: [a]",
      d: "dependencies: [b]",
    });
    project.write("backlog/archive/tasks/b.md", backlogTask("b", "b", "status: To Do"));
    project.write("backlog/config.yml", `statuses: [To Do, ${last}]`);
    await moveIn(project, {});
    assert.deepEqual(await readyTitles(project), ready);
  }
});

Deno.test("a stated dependency on a later task wins over the order of the list", async () => {
  const project = Project.fresh();
  const userStories = [["a", "c"], ["b", "c"], ["c"], ["d", "b"]]
    .map(([id, ...dependsOn], priority) => ({ id, title: id, priority, dependsOn }));
  const { report } = await moveIn(project, JSON.stringify({ userStories }));
  assert.deepEqual([await rounds(project), report], [["c", "a", "b", "d"], ""]);
});

Deno.test("a cycle through what a child inherits is broken, and its task is blocked", async () => {
  const project = Project.fresh();
  const tasks = [
    task(1, { dependencies: [2], subtasks: ["a"] }),
    task(2, { dependencies: ["1.1"] }),
    task(3, { dependencies: ["3.1"], subtasks: ["b"] }),
  ];
  await moveIn(project, JSON.stringify({ tasks }));
  assert.deepEqual(await readyTitles(project), ["b"]);
});

Deno.test("beads' deferrals, gates and outside links hold work back", async () => {
  const project = Project.fresh();
  const waiting = (id, target) => ({ id, title: id, dependencies: [link("blocks", target)] });
  await moveIn(
    project,
    beads(
      { id: "later", defer_until: "2999-01-01T00:00:00Z" },
      { id: "part", dependencies: [link("parent-child", "later")] },
      { id: "due", title: "due", defer_until: "2001-01-01T00:00:00Z" },
      { id: "vague", defer_until: "spring" },
      { id: "shut", issue_type: "gate" },
      { id: "passed", issue_type: "gate", status: "closed" },
      waiting("before", "shut"),
      waiting("beyond", "passed"),
      waiting("abroad", "external:van:v-1"),
    ),
  );
  assert.deepEqual(await readyTitles(project), ["beyond", "due"]);
});

Deno.test("Backlog.md's links resolve under an earlier prefix", async () => {
  const project = Project.of({
    "backlog/tasks/pot-1 - a.md": backlogTask("POT-1", "a"),
    "backlog/tasks/pot-1.1 - b.md": backlogTask("POT-1.1", "b", "parent_task_id: task-1"),
    "backlog/tasks/pot-2 - c.md": backlogTask("POT-2", "c", "dependencies: [task-001]"),
    "backlog/tasks/pot-3 - d.md": backlogTask("POT-3", "d", "dependencies: [task-9]"),
  });
  const { parentOf, dependenciesOf } = await moveIn(project, {});
  assert.deepEqual([parentOf("POT-1.1"), dependenciesOf("POT-2")], ["POT-1", ["POT-1"]]);
  assert.deepEqual(await readyTitles(project), ["b"]);
});

Deno.test("the usual words for finished and dropped count in every source and folder", async () => {
  const words = {
    Wontfix: "dropped",
    "Won’t Do": "dropped",
    canceled: "dropped",
    Resolved: "done",
  };
  const each = (make) =>
    Object.keys(words).map((status) => make({ id: status, title: status, status }));
  const sources = [JSON.stringify({ tasks: each((task) => task) }), each(beads).join("")];
  for (const content of sources) {
    assert.deepEqual((await moveIn(Project.fresh(), content)).byTitle, words);
  }

  const places = [
    ["tasks", "Wontfix", "dropped"],
    ["tasks", "Live", "done"],
    ["tasks", "Testing", "review"],
    ["archive/tasks", "Live", "done"],
    ["archive/tasks", "To Do", "dropped"],
    ["completed", "Completed", "done"],
    ["completed", "Whatever", "done"],
    ["completed", "Wontfix", "dropped"],
  ];
  const project = Project.of({
    "backlog/config.yml": "statuses: [To Do, In Progress, Testing, Live, Wontfix]",
  });
  places.forEach(([folder, status], index) =>
    project.write(
      `backlog/${folder}/task-${index}.md`,
      backlogTask(`task-${index}`, "a", `status: ${status}`),
    )
  );
  const { states, report } = await moveIn(project, {});
  assert.deepEqual(
    places.map((_, index) => states[`task-${index}`]),
    places.map((place) => place[2]),
  );
  assert.equal(report, "");
});

Deno.test("whatever the links, and in two runs, no task is ready that waits in its source", async () => {
  const ids = ["a", "b", "c", "d", "e", "f"];
  const issue = fc.record({
    status: fc.constantFrom("open", "open", "open", "closed"),
    parent: fc.option(fc.constantFrom(...ids)),
    awaited: fc.subarray([...ids, "gone"], { maxLength: 2 }),
  });
  const issues = fc.tuple(...ids.map(() => issue));
  await fc.assert(
    fc.asyncProperty(issues, fc.integer({ min: 1, max: 6 }), async (issues, first) => {
      const records = issues.map(({ status, parent, awaited }, index) => ({
        id: ids[index],
        title: ids[index],
        status,
        dependencies: awaited.map((id) => link("blocks", id))
          .concat(parent ? link("parent-child", parent) : []),
      }));
      const project = Project.fresh();
      await moveIn(project, beads(...records.slice(0, first)));
      await moveIn(project, beads(...records));
      const isClosed = (id) => issues[ids.indexOf(id)]?.status === "closed";
      for (const id of await readyTitles(project)) {
        assert.ok(issues[ids.indexOf(id)].awaited.every(isClosed), id);
      }
    }),
    { seed: 5, numRuns: 40 },
  );
});

Deno.test("beads' pinned flag holds an issue back, and its reason can say it was dropped", async () => {
  const project = Project.fresh();
  const reasons = [
    "wontfix",
    "Duplicate of a",
    "Won't do: too dear",
    "Invalid input is refused now",
  ];
  const closed = reasons.map((close_reason, id) => ({
    id: `c${id}`,
    status: "closed",
    close_reason,
  }));
  const { items } = await moveIn(project, beads({ id: "a", pinned: true }, ...closed));
  assert.deepEqual(items.map(({ state }) => state), [
    "blocked",
    "dropped",
    "dropped",
    "dropped",
    "done",
  ]);
});

Deno.test("Task Master's lists may be written as text, or have gaps", async () => {
  const project = Project.fresh();
  const tasks = [
    task(1, { subtasks: "a" }),
    task(2, { subtasks: [null, "b"] }),
    task(3, { dependencies: "1, 2" }),
  ];
  await moveIn(project, JSON.stringify({ tasks }));
  assert.deepEqual(await rounds(project), ["a b", "t1 t2", "t3"]);
});

Deno.test("a note names each parent that Task Master offers before its subtasks", async () => {
  const subtasks = [{ id: 1, title: "Part" }];
  const tasks = [{ id: 1, title: "A", subtasks }, {
    id: 2,
    title: "B",
    dependencies: [1],
    subtasks,
  }];
  const { report } = await moveIn(Project.of(), { content: JSON.stringify({ tasks }) });
  assert.deepEqual(report.match(/^\S+(?= is ready in the source)/gm), ["1"]);
});
