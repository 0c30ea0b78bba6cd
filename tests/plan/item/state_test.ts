import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readGivenDate } from "../../../src/plan/format/dates.ts";
import { STATES } from "../../../src/plan/item/state.ts";
import { readBoard } from "../../../src/web/server/board.ts";
import { assertRefused, ON_20_JANUARY, planWith, readyIds } from "../../support/linked_plans.ts";
import { Project } from "../../support/project.ts";

const byId = (list, key = "state") => Object.fromEntries(list.map((item) => [item.id, item[key]]));
const statesOf = async (project, context) =>
  byId((await project.call("backlog", {}, context)).items);
const steps = (...names) => ({
  op: "plan-phase",
  phase: "Phase 1",
  steps: [...names, "1.9 Later"],
});
const setStep = (step, status) => ({ op: "progress-update", phase: "1", step, status });

Deno.test("a part waits for whatever holds back any item that it is part of", async () => {
  const project = await planWith([
    {},
    { dependsOn: "H1" },
    { parent: "H2" },
    { parent: "H3" },
    { status: "blocked" },
    { parent: "H5" },
    { defer: "2999-01-01" },
    { parent: "H7" },
  ]);
  assert.deepEqual(byId((await project.call("backlog")).items, "why"), {
    H1: undefined,
    H2: "waits for H1, H3",
    H3: "waits for H4, H1",
    H4: "waits for H1",
    H5: "has the status blocked",
    H6: "is part of H5, which has the status blocked",
    H7: "is deferred until 2999-01-01",
    H8: "is part of H7, which is deferred until 2999-01-01",
  });
  const { order } = await project.call("graph", { id: "H4" });
  assert.deepEqual(order, ["H1", "H4", "H3", "H2"]);
});

Deno.test("a parent that depends on its own parts holds none of them up", async () => {
  const project = await planWith([{}, { parent: "H1" }, { parent: "H1" }]);
  await project.apply("update", { id: "H1", dependsOn: ["H2", "H3"] });
  assert.deepEqual(await readyIds(project), ["H2", "H3"]);
});

Deno.test("a cycle through a parent's dependency is refused, and found if it is typed in", async () => {
  const project = await planWith([{}, { parent: "H1" }, { dependsOn: "H2" }]);
  await assertRefused(project, "update", { id: "H1", dependsOn: "H3" }, { code: "DEP_CYCLE" });
  project.replace("BACKLOG.md", /### \[ \] H1.*/, "$&\n- **Depends on:** H3");
  assert.deepEqual((await project.call("validate")).findings.map(({ code }) => code), [
    "DEP_CYCLE",
  ]);
  assert.deepEqual((await project.call("graph")).cycles.map((ids) => ids.slice(1).sort()), [[
    "H2",
    "H3",
  ]]);
});

Deno.test("an item that only finished steps cite as a whole is in review", async () => {
  const project = await planWith([
    {},
    {},
    {},
    steps("1.1 All (H1)", "1.2 Part (H2/1)", "1.3 Begin (H3)", "1.4 End (H3)"),
    setStep(["1.1", "1.2", "1.3"], "done"),
  ]);
  assert.deepEqual(await statesOf(project), { H1: "review", H2: "ready", H3: "ready" });
  assert.equal((await project.call("start", { id: "H1" })).id, "H1");
});

Deno.test("the item of a flow's milestone is not offered", async () => {
  const project = await planWith([{}, {}, steps("1.1 One (H1)", "1.2 Two (H2)")]);
  await project.call("flow init", { phase: "1" });
  await project.call("flow submit-plan");
  await project.call("flow approve-plan");
  assert.deepEqual(await statesOf(project), { H1: "doing", H2: "ready" });
  await assertRefused(project, "start", { id: "H1" }, /worked on by a flow, as step 1.1/);
});

Deno.test("a deferral ends on its day, and dates may count from today", async () => {
  const project = await planWith([{}]);
  await project.apply("update", { id: "H1", defer: "+3d", due: "friday" }, ON_20_JANUARY);
  assert.match(
    project.read("BACKLOG.md"),
    /Due:\*\* 2027-01-22\n- \*\*Deferred until:\*\* 2027-01-23/,
  );
  const on = (day) => statesOf(project, { now: () => new Date(2027, 0, day) });
  assert.deepEqual([await on(22), await on(23)], [{ H1: "deferred" }, { H1: "ready" }]);

  const wednesday = ON_20_JANUARY.now();
  const read = (text, options) => readGivenDate(text, wednesday, options).date;
  assert.deepEqual(
    ["Tomorrow", "wed", "tuesday", "+2w", "-1d", "12 days", "soon"].map((text) => read(text)),
    ["2027-01-21", "2027-01-27", "2027-01-26", "2027-02-03", "2027-01-19", "2027-02-01", undefined],
  );
  assert.deepEqual(
    ["wednesday", "monday", "7d"].map((text) => read(text, { looksBack: true })),
    ["2027-01-13", "2027-01-18", "2027-01-13"],
  );
});

Deno.test("for any plan, state, ready, show, graph, CSV and the board agree", async () => {
  const id = fc.integer({ min: 1, max: 7 }).map((number) => `H${number}`);
  const rare = (value) =>
    fc.option(value, { nil: undefined, freq: 2 }).chain((one) => fc.constantFrom(one, undefined));
  const item = fc.record({
    mark: fc.constantFrom(" ", " ", " ", " ", "x"),
    isArchived: fc.constantFrom(false, false, false, false, true),
    fields: fc.record({
      "Status": rare(fc.constantFrom("todo", "doing", "review", "blocked", "suggested", "odd")),
      "Assignee": rare(fc.constant("ada")),
      "Depends on": rare(id),
      "Parent": rare(id),
      "Deferred until": rare(fc.constantFrom("2001-01-01", "2999-01-01")),
    }),
  });
  const rows = fc.array(fc.tuple(id, fc.constantFrom("⬜", "🔄", "✅", "⛔")), { maxLength: 3 });
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(fc.array(item, { minLength: 7, maxLength: 7 }), rows, async (items, rows) => {
      const blocks = (archived) =>
        items.map(({ mark, isArchived, fields }, index) =>
          isArchived !== archived ? "" : `### [${mark}] H${index + 1} — Item — 🟠\n` +
            Object.entries(fields).map(([label, value]) =>
              value ? `- **${label}:** ${value}\n` : ""
            ).join("")
        ).join("\n");
      const project = Project.fresh({
        "BACKLOG.md": `# Backlog\n\n## 🟠 HIGH\n\n${blocks(false)}\n## Done Index\n`,
        "docs/archive/BACKLOG_ARCHIVE.md": `# Archive\n\n${blocks(true)}`,
        "PROGRESS.md":
          "# P\n\n## Active Phases\n\n### Phase 1\n\n## Progress\n\n|#|Step|Status|\n|-|-|-|\n" +
          rows.map(([id, status], index) => `| 1.${index + 1} | Do (${id}) | ${status} |\n`).join(
            "",
          ),
      });
      const states = byId((await project.call("backlog", { state: [...STATES] })).items);
      assert.equal(Object.keys(states).length, 7);
      const ready = Object.keys(states).filter((id) => states[id] === "ready");
      assert.deepEqual((await readyIds(project)).sort(), ready.sort());

      const { text } = await project.call("export", { format: "csv" });
      const csv = [...text.matchAll(/^"(H\d)"[^]*?,"([a-z]+)",(?:"[\d-]+")?,(?:"[a-z]+")?$/gm)];
      assert.deepEqual(Object.fromEntries(csv.map(([, id, state]) => [id, state])), states);
      const shown = await project.call("show", {
        id: "H1",
        ids: ["H2", "H3", "H4", "H5", "H6", "H7"],
      });
      assert.deepEqual(byId(shown.items.map(({ item, archive }) => item ?? archive)), states);
      const { nodes } = await project.call("graph");
      const { cards } = await readBoard({ id: "p", name: "p", root: project.root });
      for (const view of [byId(nodes), byId(cards)]) {
        assert.deepEqual({ ...states, ...view }, states);
        items.forEach(({ isArchived }, index) => assert.ok(isArchived || view[`H${index + 1}`]));
      }
      items.forEach(({ mark }, index) =>
        assert.equal(states[`H${index + 1}`] === "done", mark === "x")
      );
      Object.values(states).forEach((state) => seen.add(state));
    }),
    { seed: 12, numRuns: 60 },
  );
  assert.deepEqual([...seen].sort(), [...STATES].sort());
});
