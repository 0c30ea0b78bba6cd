/** Plans whose tasks are no plain checkboxes: tables, front matter, headings and steps. */
import assert from "node:assert/strict";
import { readSource } from "../../../src/importers/detect.ts";
import { Project } from "../../support/project.ts";
import { moveIn, readyTitles, refuses, rounds } from "../sources.ts";

/** Reads a text without importing it. `shape` has each task's state and the titles it waits for. */
function read(text, name = "PLAN.md", from = undefined) {
  const [{ items, notes, tool }] =
    readSource({ name, text, path: `/${name}`, shown: name }, from).projects;
  const titleOf = (id) => items.find((item) => item.id === id)?.title ?? `no ${id}`;
  const shape = items.map(({ title, state, dependsOn, after = [] }) =>
    [`${state} ${title}`, ...[...dependsOn, ...after].map(titleOf)].join(" < ")
  );
  return { tool, items, shape, report: notes.map(({ message }) => message).join("\n") };
}

Deno.test("a table's rows become items, and the bullets that explain the file do not", async () => {
  const project = Project.of({
    "TODO.md": `# TODO

| ID | Task | Owner | Priority | Status | Depends on | Size |
|----|------|-------|----------|--------|------------|------|
| T-1 | Repair the door | mara | P1 | 🚧 | - | small |
| T-2 | Fire | - | P2 | | T-1, T-3 | |
| T-3 | Order \\| mix glaze | | | ✅ Done (in May) | | |
| T-4 | Sell | | | asked Jo | T-9 | |

| Glaze | Colour |
|-------|--------|
| Ash | grey |

## How to use this file
- Delete a row once it is finished
`,
  });
  const { states, item, dependenciesOf, report } = await moveIn(project, {});
  assert.deepEqual(states, { "T-1": "doing", "T-2": "todo", "T-3": "done", "T-4": "blocked" });
  const { title, assignee, priority, text } = item("T-1");
  assert.deepEqual([title, assignee, priority], ["Repair the door", "mara", "🟠"]);
  assert.match(text, /Size:\*\* small/);
  assert.equal(item("T-3").title, "Order | mix glaze");
  assert.deepEqual(dependenciesOf("T-2"), ["T-1", "T-3"]);
  assert.match(report, /T-4 has the unknown status "asked Jo"/);
  assert.match(project.read("PROGRESS.md"), /Ash \| grey[^]*Delete a row/);
});

Deno.test("a table that sums up other tasks gives their status, and no second item", () => {
  const { shape } = read(`| Phase | Name | Status |
|---|---|---|
| 1 | Dig | done |
| 2 | Fire | pending |

## Phase 1: Dig
By the river.
## Phase 2: Fire
Slowly.
## Earlier
| Milestone | Status | Deliverable |
|---|---|---|
| M7 | ✅ | A shed |
`);
  assert.deepEqual(shape, ["done Phase 1: Dig", "todo Phase 2: Fire", "done A shed"]);
  const logged = "| Phase | Status |\n|-|-|\n| 1. Dig | done |\n| 2. Fire | not started |\n\n" +
    "## Phase notes\n### Phase 1: Dig\n- It rained.\n";
  assert.deepEqual(read(logged).shape, ["done 1. Dig", "todo 2. Fire"]);
});

Deno.test("the tasks in the front matter are the plan's only tasks", () => {
  const plan = `---
name: Shop: the page
todos:
  - id: layout
    content: Build: the layout
    status: completed
  - id: prices
    content: >-
      Show the
      prices
    status: in_progress
    dependencies:
      - layout
  - id: gild
    content: Gild it
    status: cancelled
isProject: false
---
## Step 1: Layout
- The site is static.
- [ ] Build the layout
`;
  const { shape, report } = read(plan);
  assert.deepEqual(shape, [
    "done Build: the layout",
    "doing Show the prices < Build: the layout",
    "dropped Gild it",
  ]);
  assert.match(report, /PLAN\.md:21 "Build the layout": the tasks are those in the front matter/);
  assert.deepEqual(read("---\nid: shop\ntasks:\n- Dig\n- Fire\n---\n").shape, [
    "todo Dig",
    "todo Fire",
  ]);
  assert.throws(() => read(plan.replace("Gild it", '"Gild it')), /YAML that is broken/);
});

Deno.test("steps keep the text below them, and run in turn", async () => {
  const project = Project.of({
    "docs/plans/prices.md": `# Prices

### Task 1: Round

**Files:**
- Create: \`round.js\`

- [ ] **Step 1: Write**

Round half up:

\`\`\`js
round(1.5);
\`\`\`

- to whole cents

- [ ] **Step 2: Commit**

---

### Task 2: Show

**Step 1: Print them**

### Task 3: Count

- [x] **Step 1: Add up**
`,
  });
  const { titled, byTitle } = await moveIn(project, {});
  assert.match(titled("**Step 1: Write**").text, /half up:\n\n```js\nround.*\n```\n\n- to whole/);
  assert.match(titled("Task 1: Round").text, /round\.js/);
  assert.match(titled("Task 2: Show").text, /Print them/);
  assert.equal(byTitle["Task 3: Count"], "done");
  assert.deepEqual(await rounds(project), [
    "**Step 1: Write**",
    "**Step 2: Commit**",
    "Task 1: Round",
    "Task 2: Show",
  ]);
});

Deno.test("what a heading depends on holds back its tasks, in place of the order", () => {
  const { shape, report } = read(`## Phase 1: Dig
- [ ] a
## Phase 2: Mix
**Depends on:** none
- [ ] b
## Phase 3: Fire
**Depends on:** Phases 1 and 2 (all of them), a dry day
- [ ] c
## Sell (depends on Phase 3)
- [ ] d
`);
  assert.deepEqual(shape, ["todo a", "todo b", "todo c < a < b", "todo d < c"]);
  assert.match(report, /"Phase 3: Fire" depends on "a dry day", which is no task here/);
  const tasks = "## Task 1\n## Task 2\n## Task 3\n## Task 4\n- Dependencies: Tasks 1-3\n";
  assert.equal(read(tasks).shape.at(-1), "todo Task 4 < Task 1 < Task 2 < Task 3");
});

Deno.test("a plan's phases follow one another, but those of a roadmap do not", () => {
  const phases = "## Phase 1\n- [ ] a\n- [ ] b\n## Phase 2 (in progress)\n- [ ] c\n";
  assert.deepEqual(read(phases).shape, ["todo a", "todo b", "todo c < a < b"]);
  assert.deepEqual(read(phases, "ROADMAP.md").shape, ["todo a", "todo b", "todo c"]);
});

Deno.test("a stage without tasks is one itself, with its status and its criteria", () => {
  const { shape, items, report } = read(`## Stage 1: Dig
**Status**: Complete
## Stage 2: Fire
- Stack the wood
### Success criteria
#### By hand
- [ ] Nothing cracks
## Stage 3: Sell
### 3.1 Price ✅
### 3.2 Pack
- [ ] Wrap
## Schedule
### Week 1
- Dig and fire
## Success criteria by stage
- [ ] All is sold
`);
  assert.deepEqual(shape, [
    "done Stage 1: Dig",
    "todo Stage 2: Fire",
    "done 3.1 Price ✅ < Stage 2: Fire",
    "todo Wrap < Stage 2: Fire",
  ]);
  assert.match(items[1].text, /Stack the wood[^]*- \[ \] Nothing cracks/);
  assert.match(report, /"All is sold": it is a criterion of no one task/);
});

Deno.test("a list whose tasks are headings with details gives those headings", () => {
  const details = "It is drawn on the wall of the shed.\n\n**Steps**:\n1. Measure\n\n".repeat(6);
  const text = `# Tasks\n## Phase 1\n### 1. Shelf\n${details}### 2. Bench\n${details}`;
  assert.deepEqual(read(text, "TASKS.md").shape, ["todo 1. Shelf", "todo 2. Bench"]);
});

Deno.test("legends and background are no tasks", () => {
  const legend = "- [ ] = not started\n- [x] Done\n\n## Work\n- [ ] Review\n- [x] Done: the roof\n";
  assert.deepEqual(read(legend).shape, ["todo Review", "done Done: the roof"]);
  const bare = "- ✅ Done\n- 🚧 In progress\n\n## Background\n- Clay shrinks\n## Yard\n" +
    "- 🚧 Sweep\n  - Owner: mara\n";
  assert.deepEqual(read(bare, "TODO.md").shape, ["doing 🚧 Sweep"]);
  const prose = "## Context\n- Clay shrinks\n## Steps\n1. Dig\n   - deep\n2. Fire\n";
  assert.deepEqual(read(prose).shape, ["todo Dig", "todo Fire < Dig"]);
});

Deno.test("numbers alone give parents, but neither a tool nor an order", () => {
  const text = "- [ ] 1. Shop\n- [ ] 1.1 Order\n- [ ] 1.2 Paint\n- [ ] 2.1 Repair\n";
  const { tool, shape, items, report } = read(text, "fix_plan.md");
  assert.equal(tool, "checklist");
  assert.deepEqual(shape, ["todo 1. Shop", "todo 1.1 Order", "todo 1.2 Paint", "todo 2.1 Repair"]);
  assert.equal(items[2].parent, items[0].id);
  assert.match(report, /--from openspec/);
});

Deno.test("a text whose tasks cannot be told is refused with its cause", async () => {
  const design = "# Shop\n## Background\n- It is small.\n## Look\nAll is blue.\n- Round corners\n";
  const project = Project.of({
    "PLAN.md": design,
    "a/TASKS.md": "- `make lint` - checks the style\n- `make test` - runs the tests\n",
    "todo.txt": "(A) Order glaze +shop\nx Paint the sign\n",
    "glazes.md": "| Glaze | Colour |\n|-|-|\n| Ash | grey |\n",
  });
  const untold = /nothing tells its tasks from its other text/;
  await refuses(project, {}, { message: untold, hint: /stepwell plan --file PLAN\.md/ });
  await refuses(project, { path: "a/TASKS.md" }, { message: untold });
  await refuses(project, { path: "todo.txt" }, { message: /plain text without bullets/ });
  await refuses(project, { path: "glazes.md" }, { message: /no table in it has a column/ });
  assert.deepEqual(read(design, "PLAN.md", "checklist").shape, ["todo Round corners"]);
});

Deno.test("a bare import finds the usual plans, and names those that it leaves", async () => {
  const project = Project.of({
    "IMPLEMENTATION_PLAN.md": "- [ ] a\n",
    "docs/PLAN.md": "## Goal\nPots.\nMany.\n- Blue ones\n",
    ".cursor/plans/b.plan.md": "- [ ] b\n",
    ".cursor/plans/README.md": "- Plans go here\n",
  });
  const { report } = await moveIn(project, {});
  assert.match(report, /docs\/PLAN\.md: nothing tells[^]*also plans in \.cursor\/plans/);
  await moveIn(project, { path: ".cursor/plans" });
  assert.deepEqual(await readyTitles(project), ["a", "b"]);
});

Deno.test("a list that was once imported as a spec is known again", async () => {
  const project = Project.of({ "fix_plan.md": "- [ ] 1.1 Order\n- [ ] 1.2 Paint\n" });
  await moveIn(project, { path: "fix_plan.md", from: "openspec" });
  const { counts } = await moveIn(project, {});
  assert.deepEqual([counts.open, counts.skipped], [0, 2]);
});

Deno.test("numbered headings that group checkboxes or state a goal are no tasks, at any depth", () => {
  const { shape } = read(`# Kiln
## 1. Phase 1: Build
### 1.1 Goal
A kiln that holds its heat.
### 1.2 What to do
#### 1.2.1 Walls
- [x] Lay bricks
#### 1.2.2 Roof
- [ ] Cast the arch
## 2. 成功标准
- [ ] It stays warm
`);
  assert.deepEqual(shape, ["done Lay bricks", "todo Cast the arch"]);
});

Deno.test("the steps of a quick start are tasks only where there are no others", () => {
  const guide = "## Quick start\n### Step 1: Light it\n### Step 2: Wait\n";
  assert.deepEqual(read(`# Kiln\n## Work\n- [ ] Buy clay\n${guide}`).shape, ["todo Buy clay"]);
  assert.equal(read(`# Kiln\n${guide}`).items.length, 2);
});

Deno.test("inner bullets that discuss a task are its text, and those that divide it are parts", () => {
  const musing = "the old one works, but it takes so long to cool that we lose a day ".repeat(2);
  const { shape, items } = read(
    `* new kiln\n  * gas, maybe?\n  * ${musing}\n* shelves\n`,
    "TODO.md",
  );
  assert.deepEqual(shape, ["todo new kiln", "todo shelves"]);
  assert.match(items[0].text, /gas, maybe\?\n.*the old one works/);
  assert.equal(read("* new kiln\n  * buy bricks\n  * lay them\n", "TODO.md").items.length, 3);
});

Deno.test("reasons and limitations are no work, and a roadmap that mostly explains is turned away", async () => {
  const reasons = read("**Why gas:**\n- It is cheap\n\n**Move:**\n- [ ] Lay a pipe\n", "TODO.md");
  assert.deepEqual(reasons.shape, ["todo Lay a pipe"]);
  assert.doesNotMatch(reasons.report, /It is cheap/);

  const roadmap =
    "# Road\n## 1.0 ✅\n- Fire\n### Known limitations\n- One shelf\n## 2.0\n- Glaze\n";
  assert.deepEqual(read(roadmap, "ROADMAP.md").shape, ["done Fire", "todo Glaze"]);
  const more = ["Release cycle", "How to ask", "Disclaimer", "Stay in touch"]
    .map((name) => `## ${name}\n- Some words\n`).join("");
  await refuses(Project.of({ "ROADMAP.md": roadmap + more }), {}, /nothing tells its tasks/);
});

Deno.test("headings that count on through several sections are the tasks, and chapters are not", () => {
  const text = `# Kiln
## Shipped
| # | Ware |
|---|---|
| 1 | Bowls |
## Queue
### Easy
#### 2. Mugs
- With handles
### Hard
#### 3. Teapots
- With spouts
## Order
### Phase 1: Mugs first
`;
  for (const name of ["PLAN.md", "ROADMAP.md"]) {
    const { shape, items, report } = read(text, name);
    assert.deepEqual(shape, ["todo 2. Mugs", "todo 3. Teapots"]);
    assert.equal(items[0].text, "- With handles");
    assert.match(report, /"Bowls": no column of its table is known to name tasks/);
    assert.match(report, /"Phase 1: Mugs first": no task is found in this stage/);
  }
  const chapters = "# Kiln\n## Walls\n### 1. Bricks\n### 2. Mortar\n## Roof\n### 1. Arch\n";
  assert.deepEqual(read(`${chapters}## Work\n- [ ] Dig\n`).shape, ["todo Dig"]);
});

Deno.test("a heading names criteria also after a word or two", () => {
  const { shape, report } = read("- [ ] Dig\n## Goals & success criteria\n- [ ] It stays warm\n");
  assert.deepEqual(shape, ["todo Dig"]);
  assert.match(report, /"It stays warm": it is a criterion/);
});

Deno.test("a bullet with a status sign above checkboxes is their parent", () => {
  const { shape, items } = read("- ✅ Dig\n  - [x] Find a spade\n- 🆕 Fire\n  - [ ] Chop wood\n");
  assert.deepEqual(shape, ["done ✅ Dig", "done Find a spade", "todo 🆕 Fire", "todo Chop wood"]);
  assert.equal(items[3].parent, items[2].id);
});

Deno.test("a sentence below a bare phrase describes it", () => {
  assert.deepEqual(read("- Cracks\n  - Tall jugs split.\n", "TODO.md").shape, ["todo Cracks"]);
  assert.equal(read("- Mend the kiln.\n  - Buy bricks.\n", "TODO.md").items.length, 2);
});

Deno.test("open tasks below a title that calls the plan finished are a doubt", () => {
  const doubt = /says that all is done/;
  assert.match(read("# Kiln - COMPLETE\n## Task 1: Dig\n").report, doubt);
  assert.doesNotMatch(read("# Kiln - COMPLETE\n- [x] Dig\n").report, doubt);
  assert.doesNotMatch(read("# Complete kiln\n## Task 1: Dig\n").report, doubt);
});

Deno.test("a heading that is numbered as the tasks are, but gave none, is a doubt", () => {
  const { shape, report } = read("# Kiln\n## Stray\n### 1.3 Dig\n## Phase 2\n### 2.1 Fire\n");
  assert.deepEqual(shape, ["todo 2.1 Fire"]);
  assert.match(report, /"1.3 Dig": it is numbered as the tasks are/);
});

Deno.test("quality gates are no tasks, and bullets of a future phase are a doubt", () => {
  const { shape, report } = read(`# Kiln
## Phase 1
- [ ] Dig
## Phase 1 (future): More
- A second pit
## Collateral
- Some mud
## Quality gates
- [ ] No cracks
`);
  assert.deepEqual(shape, ["todo Dig"]);
  assert.match(report, /"A second pit"[^]*"No cracks": it is a criterion/);
  assert.doesNotMatch(report, /Some mud/);
});

Deno.test("in a roadmap with much prose, the phases are the tasks and the bullets their text", () => {
  const body = "We talked it over.\n".repeat(6) +
    "\n- Bricks from the old yard, if any are left\n".repeat(4);
  const { shape } = read(`# Road\n## Phase 1 ✅\n${body}## Phase 2\n${body}`, "ROADMAP.md");
  assert.deepEqual(shape, ["done Phase 1 ✅", "todo Phase 2"]);
});

Deno.test("a section that has not started outweighs the 'In progress' above it", () => {
  const sections = "### Kiln\nStatus: Not started\n- [ ] Dig\n### Shop\n- [ ] Paint\n";
  assert.deepEqual(read(`## In progress\n${sections}`).shape, ["todo Dig", "doing Paint"]);
  assert.deepEqual(read(`## On hold\n${sections}`).shape, ["blocked Dig", "blocked Paint"]);
});

Deno.test("a checkbox counts at the end of a numbered heading, and is a doubt on a bullet", () => {
  const plan = "## Phase 1: Dig `[x]`\n- A pit\n## Phase 2: Fire [ ]\n## What we mean by `[x]`\n";
  assert.deepEqual(read(plan, "ROADMAP.md").shape, ["done Phase 1: Dig", "todo Phase 2: Fire"]);
  assert.match(read("- Dig [x]\n- Fire\n", "TODO.md").report, /"Dig \[x\]".* ends in a checkbox/);
});

Deno.test("a struck line that says it was given up is dropped, not done", () => {
  const { items } = read("- ~~Dig~~ (skipped)\n- ~~Fire~~\n", "TODO.md");
  assert.deepEqual(items.map(({ state }) => state), ["dropped", "done"]);
});

Deno.test("a line that a sign ticks is a doubt among checkboxes, but not apart from them", () => {
  const { shape, report } = read("✅ Dig\n☐ Fire\n\n✅ The yard is dry\n");
  assert.deepEqual(shape, ["todo Fire"]);
  assert.match(report, /"✅ Dig": it is ticked with a sign/);
  assert.doesNotMatch(report, /The yard/);
});

Deno.test("a row with a task's ID is a doubt in a table whose columns are unknown", () => {
  const { shape, report } = read(`## T1.1 Dig
## Later

| Nr | Tâche |
|----|-------|
| T1.1 | Creuser |
| T1.2 | Cuire |
| FR-1 | Sans fissures |
`);
  assert.deepEqual(shape, ["todo T1.1 Dig"]);
  assert.match(report, /:7 .*it has a task's ID/);
  assert.doesNotMatch(report, /:[68] /);
});

Deno.test("in a spec's folder, the criteria below task headings do not pass for tasks", () => {
  const plan = `## Task 1: Dig
**Acceptance criteria:**
- [ ] The pit is dry
## Task 2: Fire
**Depends on:** Task 1
`;
  const { shape } = read(plan, "specs/kiln/tasks.md");
  assert.deepEqual(shape, ["todo Task 1: Dig", "todo Task 2: Fire < Task 1: Dig"]);
  assert.match(read(plan, ".kiro/specs/kiln/tasks.md").report, /"The pit is dry".* among criteria/);
  assert.equal(read("## User Story 1\n- [ ] Dig\n", "specs/kiln/tasks.md").tool, "spec-kit");
});

Deno.test("a name that is ticked before its description is done, and a like word is a doubt", () => {
  const { items, report } = read(
    `- **Dig (done)**: by hand
- Sieve ✅ - twice
- **挖土（已完成）**：用手
- Shelf (fixed)
- Fire: until the glaze is set (slowly)
`,
    "TODO.md",
  );
  assert.deepEqual(items.map(({ state }) => state), ["done", "done", "done", "todo", "todo"]);
  assert.match(report, /^[^\n]*Shelf[^\n]*has \(fixed\) in its title[^\n]*$/);
});

Deno.test("a sentence that names what a task requires links it or has a note, and keeps the order", () => {
  const list = "- [ ] Dig\n- [ ] Fire\n  - Requires dig (#1).\n- [ ] Glaze\n  - Depends on luck\n";
  const { shape, report } = read(list, "TODO.md");
  assert.deepEqual(shape, ["todo Dig", "todo Fire < Dig", "todo Glaze"]);
  assert.match(report, /"Glaze".* depends on "luck", which is no task here/);
  const plan = "## Task 1: Dig\n## Task 2: Fire\n## Task 3: Glaze\nRequires Task 1. It is slow.\n";
  assert.equal(read(plan).shape[1], "todo Task 2: Fire < Task 1: Dig");
});

Deno.test("bullets that weigh a choice or sum up the progress are no doubt", () => {
  const list = "## Pros\n- Fast\n## Progress summary\n- Half\n## Roadmap\n- [ ] Dig\n";
  const { shape, report } = read(list, "TODO.md");
  assert.deepEqual(shape, ["todo Dig"]);
  assert.doesNotMatch(report, /not marked as a task/);
});
