import assert from "node:assert/strict";
import { assertRefused, idsOf, planWith, times } from "../../support/linked_plans.ts";
import { Project, STEPWELL, TEST_ENV } from "../../support/project.ts";

const add = (more) => ({ op: "add", title: "An item", priority: "high", ...more });

Deno.test("a batch is one preview, one write and one undo, with refs", async () => {
  const project = Project.fresh();
  const before = project.snapshot();
  const operations = [
    add({ ref: "a" }),
    add({ ref: "b", dependsOn: ["$a"] }),
    add({ op: "backlog_add", ref: "c" }),
    { op: "update", id: "$b", parent: "$c" },
    { op: "plan-phase", phase: "Phase 1 — Go", steps: ["1.1 Pay $5 ($b)"] },
    { op: "progress_update", phase: "1", step: "1.1", status: "running" },
    { op: "archive", id: "$a", note: "Quick" },
    { op: "claim", assignee: "agent-1" },
    { op: "backlog_claim", id: "$b", release: true },
    { op: "remove", id: "$c" },
  ];
  const { planId, refs } = await project.call("batch", { operations });
  assert.deepEqual(refs, { a: "H1", b: "H2", c: "H3" });
  assert.deepEqual(project.snapshot(), before);

  const { results, verification } = await project.apply("batch", { operations, planId });
  assert.deepEqual(results.slice(7, 9), [{ op: "claim", id: "H2" }, { op: "release", id: "H2" }]);
  assert.ok(verification.ok, verification.messages.join());
  assert.match(project.read("PROGRESS.md"), /\| 1\.1 \| Pay \$5 \(H2\) \| 🔄 \|/);
  await project.apply("undo");
  assert.deepEqual(project.snapshot(), before);
});

Deno.test("an error names its operation, and nothing is written", async () => {
  const project = await planWith([{}]);
  for (
    const [failing, error] of [
      [{ op: "archive", id: "H9" }, /operation 2 \(archive\): unknown open item id: H9/],
      [add({ dependsOn: "$z" }), /operation 2 \(add\): unknown ref "\$z"/],
      [add({ dependsOn: "H9" }), /operation 2 \(add\): unknown item id: H9/],
      [{ op: "update", id: "H1", dependsOn: "$a" }, /operation 2 \(update\): .*cycle: H\d → H\d/],
      [add({ ref: "a" }), /operation 2 \(add\): the ref "a" is taken/],
      [add({ priority: "soon" }), /operation 2 \(add\): invalid priority/],
      [add({ asignee: "a" }), /operation 2 \(add\): unknown parameter "asignee"/],
      [{ op: "constructor" }, /operation 2: unknown op/],
      [{}, /operation 2: missing op/],
    ]
  ) {
    const operations = [add({ ref: "a", dependsOn: "H1" }), failing, add()];
    await assertRefused(project, "batch", { operations }, error);
  }
  await assertRefused(project, "batch", { operations: [] }, /no operations/);
  await assertRefused(
    project,
    "batch",
    { operations: times(10_001, () => add()) },
    /limit of 10,000/,
  );
});

Deno.test("a batch cannot finish an item past its check", async () => {
  const project = Project.fresh({
    ".stepwell/pipeline.yaml": "version: 1\nsteps:\n  - name: tests\n    run: exit 1\n",
  });
  const operations = [add({ ref: "a", check: "tests" }), { op: "archive", id: "$a" }];
  await assertRefused(project, "batch", { operations }, { code: "NOT_PROVEN" });
  await project.apply("batch", { operations, unverified: "No time" });
  assert.match(project.read("docs/archive/BACKLOG_ARCHIVE.md"), /unverified: No time/);
});

Deno.test("batch reads an array, an object or JSON Lines, also with BOM and CRLF", async () => {
  const project = Project.fresh();
  const run = (text) => {
    project.write("ops", text);
    return project.call("batch", { file: project.path("ops") });
  };
  const [two, line] = [[add(), add()], JSON.stringify(add())];
  for (
    const text of [
      JSON.stringify(two),
      JSON.stringify({ operations: two }, null, 2),
      `${line}\n\n${line}\n`,
    ]
  ) {
    assert.deepEqual(idsOf((await run(text)).results), ["H1", "H2"]);
    assert.deepEqual(idsOf((await run(`\uFEFF${text.replaceAll("\n", "\r\n")}`)).results), [
      "H1",
      "H2",
    ]);
  }
  await assert.rejects(run(`${line}\n{"op":`), /line 2 of .* is not JSON/);
  await assert.rejects(run(`[${line}`), /ops is not JSON/);
});

Deno.test("batch reads stdin", async () => {
  const project = Project.fresh();
  const child = new Deno.Command(Deno.execPath(), {
    args: [...STEPWELL, "batch", "--file", "-", "--apply"],
    cwd: project.root,
    env: TEST_ENV,
    stdin: "piped",
    stdout: "null",
  }).spawn();
  await new Blob([JSON.stringify(times(2, () => add()))]).stream().pipeTo(child.stdin);
  assert.equal((await child.status).code, 0);
  assert.equal((await project.call("backlog")).count, 2);
});

Deno.test("a step can cite any ref that a batch accepts", async () => {
  const project = Project.fresh();
  const steps = ["1.1 Door ($tür)", "1.2 Second ($1.2). Costs $5"];
  await project.apply("batch", {
    operations: [
      add({ ref: "tür" }),
      add({ ref: "1.2" }),
      { op: "plan-phase", phase: "Phase 1 — Start", steps },
    ],
  });
  assert.match(project.read("PROGRESS.md"), /Door \(H1\)[^]*Second \(H2\)\. Costs \$5/);
  await assert.rejects(
    project.apply("batch", { operations: [add({ ref: "two words" })] }),
    /operation 1 \(add\): invalid ref "two words"/,
  );
});

Deno.test("an empty file is a batch without operations", async () => {
  const { stderr } = await Project.fresh({ "none.json": "\r\n" }).cli("batch", "none.json");
  assert.match(stderr, /the batch has no operations/);
});
