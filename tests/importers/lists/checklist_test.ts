import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Project } from "../../support/project.ts";
import { moveIn, readyTitles, refuses } from "../sources.ts";

const TODO = `# Kiln

Fire on Sundays only.

## Urgent

- [ ] Buy clay #shop @mara 2027-03-20
  - Stoneware, not porcelain.
- [x] Build the kiln
    - [X] Lay the floor
    - [ ] Hang the door

## In Progress

1. [ ] Mix the glaze

## Deferred

* [ ] Open a shop

## Blocked

- [ ] None

## Packing (low priority)

- [ ] Write to @post
  - Acceptance criteria:
    - Boxes are ordered
    - [x] Prices are known

## Notes

- Clay shrinks.
`;

const importing = (text) => moveIn(Project.of({ "TODO.md": text }), {});

Deno.test("a checklist's nesting, headings and endings become fields", async () => {
  const project = Project.of({ "TODO.md": TODO });
  const { byTitle, titled, source } = await moveIn(project, {});
  assert.equal(source, "checklist");
  assert.deepEqual(byTitle, {
    "Buy clay": "todo",
    "Build the kiln": "done",
    "Lay the floor": "done",
    "Hang the door": "todo",
    "Mix the glaze": "doing",
    "Open a shop": "blocked",
    "Write to @post": "todo",
  });
  const { priority, tags, assignee, due, text } = titled("Buy clay");
  assert.deepEqual([priority, tags, assignee, due], ["🔴", ["shop"], "mara", "2027-03-20"]);
  assert.match(text, /Stoneware, not porcelain/);
  assert.equal(titled("Hang the door").parent, titled("Build the kiln").id);
  const letter = titled("Write to @post");
  assert.deepEqual([letter.priority, letter.tags], ["🟢", ["Packing"]]);
  assert.deepEqual(letter.criteria.map(({ text, done }) => [text, done]), [
    ["Boxes are ordered", false],
    ["Prices are known", true],
  ]);
  assert.deepEqual(await readyTitles(project), ["Buy clay", "Hang the door", "Write to @post"]);
  assert.match(project.read("PROGRESS.md"), /> Fire on Sundays only\.[^]*> - Clay shrinks\./);
  assert.equal(project.read("TODO.md"), TODO);
});

Deno.test("a checklist reads the same however it was saved or typed", async () => {
  const shapeOf = async (text) => {
    const { items, item, sourceIdOf } = await importing(text);
    return items.map(({ sourceId, title, state }) => {
      const { priority, tags, parent } = item(sourceId);
      return [sourceId, title, state, priority, tags, sourceIdOf(parent)];
    });
  };
  const expected = await shapeOf(TODO);
  const variants = {
    windows: `\uFEFF${TODO.replaceAll("\n", "\r\n")}`,
    "from a web page": TODO.replaceAll(" ", "\u00A0"),
    "from a terminal": TODO.replace(/.+/g, "\x1b[32m$&\x1b[0m"),
    tabs: TODO.replaceAll("    - [", "\t- ["),
    deep: TODO.replace(/ {4}- \[(?=.\] (?:Lay|Hang))/g, "         - ["),
    tight: TODO.replace(/^- \[ \]/gm, "-[]"),
    wrapped: TODO.replace("Build the kiln", "Build the\n      kiln"),
    underlined: TODO.replace(/^## (.*)/gm, "$1\n-----"),
    "front matter": `---\ntags:\n  - pots\n---\n${TODO}`,
  };
  for (const [name, text] of Object.entries(variants)) {
    assert.deepEqual(await shapeOf(text), expected, name);
  }
});

Deno.test("in a list without checkboxes every bullet is a task, but for the notes", async () => {
  const { byTitle, titled } = await importing(
    "## Not as urgent\n- Sweep\n  - The yard\n- ~~Dust~~\n\n## High availability\n- Spare kiln\n\n" +
      "## Done ✓\n- Find a shed\n\n## Notes\n- Clay shrinks\n",
  );
  assert.deepEqual(byTitle, {
    Sweep: "todo",
    "The yard": "todo",
    "~~Dust~~": "done",
    "Spare kiln": "todo",
    "Find a shed": "done",
  });
  assert.deepEqual([titled("The yard").priority, titled("Spare kiln").priority], ["🟢", "🟡"]);
});

Deno.test("what looks like a task but is none is reported by its line", async () => {
  const { byTitle, warnings, noteGroups } = await importing(
    "- [ ] Real\n- Bare\n\n```\n- [ ] Example\n```\n\n<!--\n- [ ] Old\n-->\n\n| [ ] | Cell |\n\n" +
      "## Done\n- [ ] Unticked\n- [?] Odd\n",
  );
  assert.deepEqual(byTitle, { Real: "todo", Unticked: "todo", Odd: "blocked" });
  assert.deepEqual(noteGroups.map(({ kind, count }) => [kind, count]), [
    ["unread", 4],
    ["guessed", 2],
    ["source", 1],
    ["keptAsText", 1],
  ]);
  assert.deepEqual(
    warnings.slice(0, 4).map((text) => text.split(" ")[0]),
    [2, 5, 9, 12].map((line) => `TODO.md:${line}`),
  );
});

Deno.test("a heading with a checkbox is a task, and a bold line is a heading", async () => {
  const { titled } = await importing(
    "**🟠 Yard**\n- [ ] Sweep\n\n## [ ] Build\n\nUse bricks.\n\n- [x] Floor\n",
  );
  assert.deepEqual([titled("Sweep").tags, titled("Sweep").priority], [["Yard"], "🟠"]);
  assert.match(titled("Build").text, /Use bricks/);
  assert.equal(titled("Floor").parent, titled("Build").id);
});

Deno.test("a file without tasks is refused", async () => {
  const project = Project.of({ "a.md": "# Plans\n\nMany.\n", "b.yaml": "steps:\n  - run\n" });
  await refuses(project, { path: "a.md" }, { message: /holds no tasks/ });
  await refuses(project, { path: "b.yaml" }, { message: /no format that stepwell reads/ });
});

Deno.test("any list gives a valid plan, once, and keeps every word", async () => {
  const opening = fc.constantFrom(
    ...[
      "",
      "- ",
      "- [ ] ",
      "- [x] ",
      "  - [ ] ",
      "    * [-] ",
      "\t- ",
      "1. [ ] ",
      "> - [ ] ",
      "  ",
    ],
    ...["- [ ] T001 [P] ", "- [ ] 1. ", "- [ ]* 1.1 ", "  - **Status:** ", "  ### [ ] M1 — "],
    ...["  - Acceptance: ", "``` ", "<!-- ", "--> ", "---\n", "\n", "- [ ] (depends on T001) "],
  );
  const from = fc.constantFrom("checklist", "spec-kit", "kiro");
  await fc.assert(
    fc.asyncProperty(fc.array(opening, { maxLength: 10 }), from, async (openings, from) => {
      const lines = openings.map((start, index) => `${start}word${index}`);
      const input = { content: `- [ ] T000 First\n${lines.join("\n")}\n`, from };
      const project = Project.fresh();
      await project.apply("import", { ...input, force: true });
      assert.deepEqual((await project.call("validate")).findings, []);
      const everything = Object.values(project.snapshot()).join();
      assert.deepEqual(lines.filter((_, index) => !everything.includes(`word${index}`)), []);
      assert.deepEqual((await project.call("import", input)).changes, []);
    }),
    { seed: 7, numRuns: 80 },
  );
});

Deno.test("a remark or a start date on a line holds its task back", async () => {
  const lines = {
    "Later 🛫 2999-01-01 📅 2999-02-01": "todo",
    "Planned ⏳ 2999-01-01": "todo",
    "[DEFERRED] Shop": "blocked",
    "Van (on hold)": "blocked",
    "Glaze (blocked by the kiln)": "blocked",
    "Export (deferred to v2)": "blocked",
    "**BLOCKED:** Fire": "blocked",
    "wontfix: Gild": "dropped",
    "~~Paint~~ (too dear)": "dropped",
    "~~Buy~~ Dig clay": "todo",
    "Show orders (cancelled)": "todo",
    "Duplicate: add the button": "todo",
    "[Blocked](https://example.com) page": "todo",
  };
  const project = Project.of({
    "TODO.md": Object.keys(lines).map((line) => `- [ ] ${line}\n`).join(""),
  });
  const { items, titled } = await moveIn(project, {});
  assert.deepEqual(items.map(({ state }) => state), Object.values(lines));
  assert.deepEqual([titled("Later").due, titled("Planned").due], ["2999-02-01", undefined]);
  assert.deepEqual(await readyTitles(project), Object.keys(lines).slice(-4).sort());
});

Deno.test("a label gives a priority, and a ticked line's day is when it was finished", async () => {
  const { titled } = await importing(
    "- [ ] **P0:** Leak\n- [x] Roof (done 2026-03-01)\n- [ ] Sweep ➕ 2026-01-01\n",
  );
  assert.equal(titled("**P0:** Leak").priority, "🔴");
  assert.match(titled("Roof (done 2026-03-01)").text, /Finished:\*\* 2026-03-01/);
  assert.equal(titled("Sweep").due, undefined);
});

Deno.test("the fix plan of a Ralph loop is found as a checklist", async () => {
  for (const path of ["@fix_plan.md", ".ralph/fix_plan.md"]) {
    const { byTitle } = await moveIn(Project.of({ [path]: "- [ ] Fire\n" }), {});
    assert.deepEqual(byTitle, { Fire: "todo" });
  }
});

Deno.test("a heading's state may come with its circumstances", async () => {
  const headings = {
    "Deferred to v2": "blocked",
    "Blocked on the vendor": "blocked",
    "On hold for now": "blocked",
    "In progress this week": "doing",
    "Invalid for guests": "todo",
  };
  const text = Object.keys(headings).map((heading) => `## ${heading}\n\n- [ ] Of ${heading}\n`);
  const { items, titled } = await importing(text.join("\n"));
  assert.deepEqual(items.map(({ state }) => state), Object.values(headings));
  assert.match(titled("Of Blocked on the vendor").text, /Section:\*\* Blocked on the vendor/);
});
