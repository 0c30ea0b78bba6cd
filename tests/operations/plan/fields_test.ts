import assert from "node:assert/strict";
import { assertRefused, listed, planWith, times } from "../../support/linked_plans.ts";
import { Project } from "../../support/project.ts";

const BODY = "- **Problem:** Slow.\n  Wrapped.\n\n```\n- **Due:** 1999-01-01\n```\n\nLast words.";
const FIELDS = [
  ["status", "review", "Status", "Status"],
  ["assignee", "agent-1", "Assignee", "Zuständig"],
  ["due", "2027-03-01", "Due", "Fällig"],
  ["tags", ["api"], "Tags", "Tags"],
  ["dependsOn", ["H2"], "Depends on", "Hängt ab von"],
  ["parent", "H2", "Parent", "Übergeordnet"],
];

for (const locale of ["en", "de"]) {
  Deno.test(`update sets and clears each field as one line, in ${locale}`, async () => {
    const project = await planWith([{ text: BODY }, {}], locale);
    const item = async () => (await project.call("backlog_show", { id: "H1" })).item;
    for (const [key, value, en, de] of FIELDS) {
      await project.apply("update", { id: "H1", [key]: value });
      const line = `- **${locale === "en" ? en : de}:** ${value}`;
      assert.equal((await item()).text, BODY.replace("Wrapped.", `Wrapped.\n${line}`));
      assert.deepEqual((await item())[key], value);
      await project.apply("update", { id: "H1", clear: key });
      assert.equal((await item()).text, BODY);
    }
    await project.apply("update", { id: "H1", append: "More." });
    assert.equal((await item()).text, `${BODY}\n\nMore.`);
  });
}

Deno.test("a date typed by hand is read, and an ambiguous one gets a warning", async () => {
  const spellings = ["2027-3-14", "14.03.2027", "March 14, 2027", "14. März 2027", "03/14/2027"];
  const project = await planWith(
    [...spellings, "03/04/2027"].map((due) => ({ text: `- **Due:** ${due}` })),
  );
  const { items } = await project.call("backlog");
  assert.deepEqual(items.map(({ due }) => due), [...spellings.map(() => "2027-03-14"), undefined]);
  const { warnings } = await project.call("validate");
  assert.equal(warnings.filter(({ message }) => message.includes("03/04/2027")).length, 1);
});

Deno.test("a link that would close a cycle is refused, and the cycle is named", async () => {
  const project = await planWith(times(3, (n) => ({ dependsOn: n > 1 ? `H${n - 1}` : [] })));
  await assertRefused(project, "update", { id: "H1", dependsOn: "H3" }, /H1 → H3 → H2 → H1/);
  await assertRefused(project, "update", { id: "H2", parent: "H1" }, /H1 → H2 → H1/);
  await assertRefused(project, "update", { id: "H1", dependsOn: "H1" }, /H1 → H1/);
});

Deno.test("a parent shows its children and waits for them", async () => {
  const project = await planWith([{}, { parent: "H1" }]);
  assert.deepEqual((await project.call("backlog_show", { id: "H1" })).item.children, ["H2"]);
  assert.deepEqual(await listed(project, { ready: true }), ["H2"]);
  await project.apply("archive", { id: "H2" });
  assert.deepEqual(await listed(project, { ready: true }), ["H1"]);
});

Deno.test("backlog filters on every field", async () => {
  const project = Project.copy();
  for (
    const [filter, ids] of [
      [{ status: "in progress,review" }, "K2 H3"],
      [{ assignee: "Agent-2" }, "H3"],
      [{ assignee: "", priority: "critical,high" }, "H4 H5 H6"],
      [{ tags: "MAIL,reports" }, "H5 M3 L2"],
      [{ tags: "ui", priority: "medium" }, "M4 M6"],
      [{ dueBefore: "2027-01-15" }, "H5"],
      [{ dueAfter: "29 January 2027" }, "M3"],
      [{ overdue: true }, "H5"],
      [{ overdue: false, tags: "mail" }, "M3"],
      [{ dependsOn: "H5" }, "M3 M7"],
      [{ parent: "M5" }, "M6 M7"],
      [{ ready: false }, "H4 M3 M4 M5 M7"],
      [{ archived: true }, "H1 K1 M1 L1 H2 M2"],
      [{ archived: true, tags: "reservations" }, "H2 M2"],
      [{ status: "done", dependsOn: "H1" }, "H2"],
      [{ status: "blocked,removed" }, "H6 L1"],
    ]
  ) assert.equal((await listed(project, filter)).join(" "), ids, JSON.stringify(filter));
  await assert.rejects(listed(project, { dueBefore: "03/04/2027" }), /either way round/);
});

Deno.test("an archived item says whether it was done or removed", async () => {
  const filter = { archived: true, priority: "critical,low", fields: "id,status" };
  assert.deepEqual((await Project.copy().call("backlog", filter)).items, [
    { id: "K1", status: "done" },
    { id: "L1", status: "removed" },
  ]);
});
