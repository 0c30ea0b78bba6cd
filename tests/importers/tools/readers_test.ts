import assert from "node:assert/strict";
import { Project } from "../../support/project.ts";
import { backlogTask, beads, link, moveIn, refuses, roadmap, view } from "../sources.ts";

Deno.test("import maps beads' fields, links and comments, and names what it leaves out", async () => {
  const project = Project.of({
    ".beads/issues.jsonl": beads(
      { id: "bd-1", issue_type: "epic", priority: 0, labels: ["api"], estimated_minutes: 90 },
      {
        id: "bd-1.1",
        status: "hooked",
        priority: 4,
        assignee: "agent-1",
        due_at: "2027-05-01T17:00:00+02:00",
        design: "Two tables.",
        comments: [{ author: "reviewer", text: "Why two?", created_at: "2027-01-02T00:00:00Z" }],
        dependencies: [
          link("parent-child", "bd-1"),
          link("blocks", "bd-2"),
          link("related", "bd-3"),
          link("blocks", "external:auth:login"),
        ],
      },
      { id: "bd-2", status: "closed", close_reason: "Shipped" },
      { id: "bd-3", status: "in_progress", notes: "newer", updated_at: "2027-02-02T00:00:00Z" },
      { id: "bd-3", status: "open", updated_at: "2027-01-01T00:00:00Z" },
      { id: "bd-4", status: "tombstone" },
      { id: "bd-5", issue_type: "message" },
      { id: "bd-6", _type: "memory" },
    ),
  });
  const { item, states, report, dependenciesOf, parentOf } = await moveIn(project, {});
  assert.deepEqual(states, { "bd-1": "todo", "bd-1.1": "doing", "bd-2": "done", "bd-3": "doing" });
  const child = item("bd-1.1");
  assert.deepEqual([child.priority, child.assignee, child.due], ["🟢", "agent-1", "2027-05-01"]);
  assert.deepEqual([item("bd-1").priority, item("bd-1").tags], ["🔴", ["api"]]);
  assert.deepEqual([dependenciesOf("bd-1.1"), parentOf("bd-1.1")], [["bd-2"], "bd-1"]);
  for (const text of ["Two tables.", "Why two?", "reviewer", "related bd-3", "external:auth"]) {
    assert.ok(child.text.includes(text), text);
  }
  assert.deepEqual(child.notes.map(({ at, author }) => [at, author]), [[
    "2027-01-02T00:00Z",
    "reviewer",
  ]]);
  assert.match(item("bd-1").text, /\*\*Estimated minutes:\*\* 90/);
  assert.equal(item("bd-2").value("done"), "Shipped");
  assert.match(report, /as deleted: bd-4\n.*no ordinary work: bd-5, bd-6/);
});

Deno.test("import reads beads' issues as one JSON array", async () => {
  const content = JSON.stringify([
    { id: "bd-1", title: "One", issue_type: "task", dependencies: [link("Blocks", "bd-2")] },
    { id: "bd-2", title: "Two", issue_type: "bug" },
  ]);
  assert.deepEqual((await moveIn(Project.fresh(), content)).dependenciesOf("bd-1"), ["bd-2"]);
});

Deno.test("import reads Task Master's lists, subtasks and three kinds of dependency", async () => {
  const subtasks = [1, 10].map((id) => ({ id, title: `Part ${id}` }));
  const { item, states, report, dependenciesOf, parentOf } = await moveIn(
    Project.fresh(),
    JSON.stringify({
      master: {
        tasks: [
          { id: 3, title: "Three", status: "completed", details: "How", testStrategy: "Proof" },
          {
            id: "5",
            title: "Five",
            priority: "high",
            subtasks: [...subtasks, { id: 2, title: "Part 2", dependencies: [1, 3] }],
          },
          { id: 6, title: "Six", status: "deferred", dependencies: ["3", "5.10"] },
          { id: 7, title: "Seven", status: "cancelled" },
        ],
      },
      mobile: { tasks: [{ id: 3, title: "Other" }, { id: 4, title: "Four", dependencies: [3] }] },
    }),
  );
  assert.deepEqual([states[3], states[6], states[7]], ["done", "blocked", "dropped"]);
  assert.deepEqual(dependenciesOf("6"), ["3", "5.10"]);
  assert.deepEqual(dependenciesOf("5.2"), ["5.1", "3"]);
  assert.deepEqual(dependenciesOf("mobile/4"), ["mobile/3"]);
  assert.deepEqual([parentOf("5.10"), item("5.10").priority], ["5", "🟠"]);
  assert.deepEqual(item("mobile/3").tags, ["mobile"]);
  assert.match(item("3").text, /#### Details\n\nHow\n\n#### Test strategy\n\nProof/);
  assert.match(item("6").text, /Original status:\*\* deferred/);
  assert.deepEqual(report.split("\n"), [
    "5.2 depends on 3, which is no sibling; read as task 3",
    "5 is ready in the source; here its subtasks go first",
  ]);
});

Deno.test("import reads Task Master's file from before it had tags", async () => {
  const project = Project.of({
    "tasks/tasks.json": JSON.stringify({
      meta: { projectName: "Ferry times" },
      tasks: [{ id: 1, title: "One", tags: ["api"] }],
    }),
  });
  const { states, item } = await moveIn(project, {});
  assert.deepEqual([states, item("1").tags], [{ 1: "todo" }, ["api"]]);
  assert.match(project.read("PROGRESS.md"), /Ferry times/);
});

Deno.test("import reads Backlog.md's folders, loose YAML and reused IDs", async () => {
  const project = Project.of({
    "backlog.config.yml": "backlog_directory: plan\nstatuses: [Inbox, Building, Shipped]\n",
    "plan/tasks/task-001 - A.md": "\uFEFF" + backlogTask(
      "TASK-001",
      ">-\n  Folded\n  title",
      "status: Inbox\nassignee: [@agent-1, @agent-2]\nmilestone: m-1\npriority: null",
      "By hand.\n\n## Description\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\r\n## Inner\n" +
        "<!-- SECTION:DESCRIPTION:END -->",
    ),
    "plan/tasks/task-2 - B.md": backlogTask(
      "task-2",
      "B",
      "status: Building\nassignee: @agent-1\ndependencies: [task-1, 2.10]",
    ).replaceAll("\n", "\r\n"),
    "plan/tasks/task-2.10 - C.md": backlogTask(
      "task-2.10",
      "C",
      "status: Shipped\nparent_task_id: 2",
    ),
    "plan/tasks/notes.md": "Not a task.",
    "plan/archive/tasks/task-2 - Old.md": backlogTask("task-2", "Old", "status: Inbox"),
    "plan/milestones/m-1 - beta.md": backlogTask("m-1", "Beta", "due_date: 2027-04-01", "Soon."),
  });
  const { item, items, report, dependenciesOf, parentOf } = await moveIn(project, {});
  assert.deepEqual(items.map(({ title, state }) => `${title}: ${state}`), [
    "Folded title: todo",
    "B: todo",
    "C: done",
    "Old: dropped",
  ]);
  assert.deepEqual(dependenciesOf("task-2"), ["TASK-001", "task-2.10"]);
  assert.equal(parentOf("task-2.10"), "task-2");
  assert.deepEqual([item("TASK-001").assignee, item("task-2").assignee], ["@agent-1", "@agent-1"]);
  assert.match(
    item("TASK-001").text,
    /By hand\.[^]*\n## Inner\n[^]*@agent-2[^]*Milestone:\*\* Beta$/,
  );
  assert.match(report, /notes\.md[^]*unknown status "Building"[^]*task-2 is the ID of several/);
  const [beta] = (await project.call("view list")).views;
  assert.deepEqual(beta.nodes, [{ id: item("TASK-001").id }]);
  assert.match(beta.description, /Soon\.[^]*2027-04-01/);
  assert.equal((await project.apply("import")).counts.skipped, 4);
});

Deno.test("import bears what roadmap-skill never checked", async () => {
  const project = Project.fresh();
  const { item, states, report } = await moveIn(
    project,
    JSON.stringify(roadmap("p", [
      { id: "a", status: "in_progress", dueDate: "", tags: ["t", "gone"], mood: "calm" },
      { id: "b", title: 7, status: "someday", priority: "urgent", dueDate: "03/04/2027" },
    ], {
      tags: [{ id: "t", name: "ui, web", color: "#AABBCC", description: "Screens" }],
      milestones: [{ id: "m", title: "Beta", description: "For testers" }],
      dependencyViews: [view("V", ["a", "deleted"], [["deleted", "a"], ["a", "deleted"]])],
    })),
  );
  assert.deepEqual(states, { a: "doing", b: "todo" });
  assert.deepEqual([item("a").title, item("a").tags, item("b").due], ["a", ["ui web"], undefined]);
  assert.match(item("a").text, /Mood:\*\* calm/);
  for (const kept of ["someday", "urgent", "03/04/2027"]) {
    assert.ok(item("b").text.includes(kept) && report.includes(kept), kept);
  }
  assert.match(report, /view "V" holds deleted/);
  assert.match(project.read("PROGRESS.md"), /> Milestone: Beta\n>\n> For testers/);
  const [tag] = (await project.call("tag list")).tags;
  assert.deepEqual([tag.name, tag.color, tag.description], ["ui web", "#aabbcc", "Screens"]);
});

Deno.test("import keeps each view's own structure where views contradict each other", async () => {
  const project = Project.fresh();
  const tasks = ["a", "b"].map((id) => ({ id, title: id }));
  const dependencyViews = [
    view("Forth", ["a", "b"], [["a", "b"]]),
    view("Back", ["a", "b"], [["b", "a"]]),
  ];
  const content = JSON.stringify(roadmap("p", tasks, { dependencyViews }));
  const { report, sourceIdOf } = await moveIn(project, content);
  assert.match(report, /closes the cycle b → a → b/);
  const orderOf = async (view) => (await project.call("graph", { view })).order.map(sourceIdOf);
  assert.deepEqual([await orderOf("Forth"), await orderOf("Back")], [["a", "b"], ["b", "a"]]);
});

Deno.test("import takes all projects of a roadmap-skill backup, or the one named", async () => {
  const projects = ["p1", "p2"].map((id) =>
    roadmap(id, [{ id: "t", title: "Same" }], { dependencyViews: [view("Main", ["t"], [])] })
  );
  const content = JSON.stringify({ version: 1, projects });
  const both = Project.fresh();
  await moveIn(both, content);
  const { items } = await both.call("backlog", { fields: ["tags"] });
  assert.deepEqual(items.map(({ tags }) => tags), [["Name of p1"], ["Name of p2"]]);
  assert.deepEqual((await both.call("view list")).views.map(({ name }) => name), [
    "Main",
    "Main 2",
  ]);

  const one = await moveIn(Project.fresh(), { content, project: "name of P2" });
  assert.equal(one.item("t").value("source"), "roadmap-skill t (p2)");
  await refuses(both, { content, project: "p3" }, { code: "UNKNOWN_PROJECT", hint: /Name of p1/ });
});

Deno.test("import refuses a broken source by name, and writes nothing", async () => {
  const whole = JSON.stringify(roadmap("p", [{ id: "a", title: "A" }]));
  const cases = [
    [{ content: whole.slice(0, -20) }, /JSON is cut off or broken/],
    [{ content: beads({ id: "a" }, { id: "b" }).slice(0, -9) }, /line 2: its JSON is cut off/],
    [{ content: `${beads({ id: "a" })}[1]` }, /line 2: expected an object/],
    [{ content: '{"tasks": [{"title": "A"}]}' }, /tasks\[0\]: it has no id/],
    [{ content: '{"project": {"id": "p"}, "tasks": 3}' }, /"tasks" is not a list/],
    [{ content: backlogTask("task-1", "a: b: c") }, /YAML is broken.*title: a: b: c/],
    [{ content: "---\nid: task-1\ntitle: Cut" }, /front matter never ends/],
    [{ content: whole, from: "task-master" }, /comes from roadmap-skill/],
    [{ content: "{}", from: "task-master" }, /no "tasks" list/],
    [{ content: '{"name": "other"}' }, /no format that stepwell reads/],
    [{ content: "" }, /it is empty/],
    [{ path: "nowhere" }, /no such path/],
    [{}, /found nothing to import/],
  ];
  for (const [input, message] of cases) await refuses(Project.of(), input, { message });
  await refuses(Project.of({ ".beads/config.yaml": "" }), {}, { hint: /bd export/ });
});

Deno.test("import asks which tool is meant where a folder has two", async () => {
  const project = Project.of({
    ".beads/issues.jsonl": beads({ id: "bd-1" }),
    ".taskmaster/tasks/tasks.json": '{"tasks": []}',
  });
  await refuses(project, {}, { code: "AMBIGUOUS_SOURCE" });
  assert.deepEqual((await moveIn(project, { from: "beads" })).states, { "bd-1": "todo" });
});

Deno.test("import keeps beads' memories, criteria and finish dates", async () => {
  const project = Project.fresh();
  const memory = { _type: "memory", key: "cooling", value: "Wait a day." };
  const { item } = await moveIn(
    project,
    `${JSON.stringify(memory)}\n` + beads(
      { id: "a", acceptance_criteria: "It holds\nIt is dry", comments: [{ text: "Undated" }] },
      { id: "b", status: "closed", closed_at: "2026-03-01T23:30:00.123456789-02:00" },
    ),
  );
  assert.match(project.read("PROGRESS.md"), /> Memory: cooling\n>\n> Wait a day\./);
  assert.deepEqual(item("a").criteria.map(({ text }) => text), ["It holds", "It is dry"]);
  assert.deepEqual([item("a").notes, item("a").text.includes("Undated")], [[], true]);
  assert.equal(item("b").value("finished"), "2026-03-02 01:30 UTC");
});

Deno.test("import makes notes of what Task Master added to a task's details", async () => {
  const added = "info added on 2026-05-01T10:00:00.000Z>";
  const tasks = [{ id: 1, title: "A", details: `How\n\n<${added}\nTried it.\n</${added}` }];
  const { notes } = (await moveIn(Project.fresh(), JSON.stringify({ tasks }))).item("1");
  assert.deepEqual(notes.map(({ at, text }) => [at, text]), [["2026-05-01T10:00Z", "Tried it."]]);
});

Deno.test("a value that breaks one task's YAML is taken as text, but a conflict is refused", async () => {
  const project = Project.of({
    "backlog/tasks/task-1 - A.md": backlogTask("task-1", "Fix: the kiln", "labels:\n  - clay"),
    "backlog/tasks/task-2 - B.md": backlogTask("task-2", "[UI] `fire`", "dependencies: [task-1]"),
  });
  const { items, report, dependenciesOf } = await moveIn(project, {});
  assert.deepEqual(items.map(({ title }) => title), ["Fix: the kiln", "[UI] `fire`"]);
  assert.deepEqual(dependenciesOf("task-2"), ["task-1"]);
  assert.match(report, /task-1 - A.md: "title: Fix: the kiln" is no YAML/);

  const conflict = "<<<<<<< HEAD\nstatus: Done\n=======\nstatus: To Do\n>>>>>>> other";
  project.write("backlog/tasks/task-3 - C.md", backlogTask("task-3", "C", conflict));
  await refuses(project, {}, { message: /task-3 - C.md: its YAML/, hint: /Settle the merge/ });
});
