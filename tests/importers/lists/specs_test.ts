import assert from "node:assert/strict";
import { Project } from "../../support/project.ts";
import { moveIn, readyTitles, refuses, rounds } from "../sources.ts";

const KIRO = ".kiro/specs/firing/tasks.md";

Deno.test("spec-kit's phases and parallel marks give the order of work", async () => {
  const project = Project.of({
    "specs/001-kiln/spec.md": "# Kiln",
    "specs/001-kiln/tasks.md": `# Tasks

- **[P]**: can run in parallel

## Phase 1: Setup

- [ ] T001 a
- [x] T002 early
- [ ] T003 [P] b
- [ ] **T004** [P] c

## Phase 2: Firing (Priority: P1) 🎯 MVP

### Tests

- [ ] T010a [P] [US1] d
- [ ] T005 [P] [US1] e
  - **Dependencies**: T010a

### Work

- [ ] T006 [P] [P3] f
- [ ] g

## Done when

- [ ] All is ticked
`,
  });
  const { titled, report, counts } = await moveIn(project, {});
  assert.deepEqual([counts.open, counts.done], [7, 1]);
  assert.deepEqual([titled("d").priority, titled("f").priority], ["🟠", "🟢"]);
  assert.deepEqual(titled("d").tags, ["001-kiln", "Phase 2", "US1"]);
  assert.match(titled("a").text, /\[spec\.md\]\(specs\/001-kiln\/spec\.md\)/);
  assert.match(report, /tasks\.md:27 "All is ticked"/);
  assert.deepEqual(await rounds(project), ["a", "b c", "d", "e", "f", "g"]);
});

Deno.test("spec-kit's named dependencies go before its order, and may be ranges", async () => {
  const { dependenciesOf, states } = await moveIn(
    Project.fresh(),
    "- [ ] T001 [P] a\n- [ ] T002 [P] b\n- [ ] T003 [P] c\n" +
      "- [ ] T004 [P] d (depends on T001-T003)\n- [ ] T005 e (depends on T006)\n- [ ] T006 f\n" +
      "- [ ] T007 g (depends on T099)\n",
  );
  assert.deepEqual(dependenciesOf("T004"), ["T001", "T002", "T003"]);
  assert.ok(dependenciesOf("T005").includes("T006"));
  assert.deepEqual([states.T005, states.T006, states.T007], ["todo", "todo", "blocked"]);
});

Deno.test("the features of one repository stay apart, however alike they are", async () => {
  const project = Project.of({ "specs/001-a/tasks.md": "- [ ] T001 Set up\n" });
  await moveIn(project, {});
  project.write("specs/002-b/tasks.md", "- [ ] T001 Set up\n");
  const { counts, item } = await moveIn(project, {});
  assert.deepEqual([counts.open, counts.skipped, item("T001").tags], [1, 1, ["002-b"]]);
  await refuses(project, { name: "both" }, { hint: /--project/ });
});

Deno.test("Kiro's numbers give parents, and nothing waits for an optional task", async () => {
  const project = Project.of({
    [KIRO]: `- [x] 1. done
- [ ] 1.1 a
  - _Requirements: 2.1, 9.9_
- [ ] 2. B
- [ ] 2.1 (P) b
- [ ] 2.2 (P) c
- [ ]* 2.3 maybe
- [ ] 3. D
  - [ ] 3.1 d
  - [ ] 3.2* perhaps
- [-] 4. begun
`,
  });
  const { parentOf, dependenciesOf, item, states } = await moveIn(project, {});
  assert.deepEqual(["1.1", "2.3", "3.1", "3"].map(parentOf), ["1", "2", "3", undefined]);
  assert.deepEqual([dependenciesOf("1.1"), states[4]], [[], "doing"]);
  assert.deepEqual([item("2.3").tags, item("3.2").priority], [["firing", "optional"], "🟢"]);
  assert.deepEqual(await rounds(project), ["a", "b c", "d maybe", "B perhaps", "D"]);
});

Deno.test("Kiro's waves replace the order of the list", async () => {
  const waves = [["1.1", "2.1"], ["1.2"]].map((tasks, id) => ({ id, tasks }));
  const project = Project.of({
    [KIRO]: "- [ ] 1. A\n  - [ ] 1.1 a\n  - [ ] 1.2 b\n- [ ] 2. C\n  - [ ] 2.1 c\n\n" +
      `\`\`\`json\n${JSON.stringify({ waves }, null, 2)}\n\`\`\`\n`,
  });
  await moveIn(project, {});
  assert.deepEqual(await rounds(project), ["a c", "C b", "A"]);
});

Deno.test("OpenSpec's tasks run in order, and an archived change is finished", async () => {
  const project = Project.of({
    "openspec/changes/glaze/tasks.md":
      "## 1. Mix\n- [ ] 1.1 a\n- [ ] 1.1 b\n- [ ] c\n## 2. Dip\n- [ ] 2.1 d\n",
    "openspec/changes/archive/2026-03-05-kiln/tasks.md": "- [x] 1.1 old\n- [ ] 1.2 older\n",
  });
  const { counts, titled } = await moveIn(project, {});
  assert.deepEqual([counts.open, counts.done], [4, 2]);
  assert.equal(titled("older").value("finished"), "2026-03-05");
  assert.deepEqual(titled("d").tags, ["glaze", "Dip"]);
  assert.deepEqual(await rounds(project), ["a", "b", "c", "d"]);
});

Deno.test("two long runs of parallel tasks keep their order with few links", async () => {
  const run = (phase) =>
    Array.from({ length: 60 }, (_, index) => `- [ ] T${phase}${index} [P] ${phase}`).join("\n");
  const project = Project.fresh();
  const { items, item } = await moveIn(project, `## Phase 1\n${run(1)}\n## Phase 2\n${run(2)}\n`);
  assert.equal(items.flatMap(({ sourceId }) => item(sourceId).dependsOn).length, 119);
  assert.deepEqual(await readyTitles(project), Array(60).fill("1"));
});

Deno.test("Ralph's stories run by their priority, with their criteria", async () => {
  const story = (id, priority, passes = false) => (
    { id, title: id, priority, passes, acceptanceCriteria: ["It holds", "It is dry"] }
  );
  const run = (branchName, ...userStories) => JSON.stringify({ branchName, userStories });
  const project = Project.of({
    "scripts/ralph/prd.json": run("new", story("c", 10), story("b", 2), story("a", 1, true)),
    "scripts/ralph/archive/2026-01-02-new/prd.json": run("new", story("a", 1)),
    "scripts/ralph/archive/2026-01-01-old/prd.json": run("old", story("x", 1)),
  });
  const { states, item } = await moveIn(project, {});
  assert.deepEqual(states, { a: "done", b: "todo", c: "todo", x: "blocked" });
  assert.deepEqual([item("c").priority, item("c").criteria.length], ["🟡", 2]);
  assert.deepEqual(item("a").criteria.map(({ done }) => done), [true, true]);
  assert.deepEqual(await rounds(project), ["b", "c"]);
});

Deno.test("a tool's data goes before a checklist beside it, which is named", async () => {
  const project = Project.of({ [KIRO]: "- [ ] 1. a\n", "TODO.md": "- [ ] b\n" });
  const { source, report } = await moveIn(project, {});
  assert.equal(source, "kiro");
  assert.match(report, /also TODO\.md, which --from checklist imports/);
});

Deno.test("a version is taken neither for a task's number nor for a dependency", async () => {
  const versions = await moveIn(Project.fresh(), "- [ ] 2.0 release\n- [ ] 3.1 support\n");
  assert.deepEqual(versions.byTitle, { "2.0 release": "todo", "3.1 support": "todo" });
  const { states } = await moveIn(Project.fresh(), {
    content: "- [ ] 1. Upgrade (requires 3.11)\n",
    from: "kiro",
  });
  assert.deepEqual(states, { 1: "todo" });
});

Deno.test("a spec reads `deps:`, and goes on past a deferred task", async () => {
  const project = Project.of({
    "specs/001-kiln/tasks.md":
      "- [ ] T001 [P] a\n- [ ] T002 [P] b (deps: T001)\n- [ ] T003 [DEFERRED] c\n- [ ] T004 d\n",
  });
  await moveIn(project, {});
  assert.deepEqual(await rounds(project), ["a", "b (deps: T001)", "d"]);
});

Deno.test("Ralph's skipped and blocked stories are passed over", async () => {
  const project = Project.fresh();
  const userStories = [{ status: "skipped" }, { blocked: true }, { status: "done" }, {}]
    .map((more, index) => ({
      id: index,
      title: `s${index}`,
      priority: index,
      passes: false,
      ...more,
    }));
  const { byTitle } = await moveIn(project, JSON.stringify({ userStories }));
  assert.deepEqual(byTitle, { s0: "dropped", s1: "blocked", s2: "todo", s3: "todo" });
  assert.deepEqual(await rounds(project), ["s2", "s3"]);
});
