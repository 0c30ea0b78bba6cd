/** Importing a list again after it has changed. */
import assert from "node:assert/strict";
import { Project } from "../../support/project.ts";
import { moveIn } from "../sources.ts";

async function imported(path, text) {
  const project = Project.of({ [path]: text });
  const first = await moveIn(project, { path });
  const again = (changed) => {
    project.write(path, changed);
    return moveIn(project, { path });
  };
  return { project, first, again };
}

Deno.test("tasks without IDs are known again after they were moved, ticked or renamed here", async () => {
  const { project, again } = await imported(
    "TODO.md",
    "## Yard\n- [ ] Sweep\n- [ ] Buy clay\n- [ ] Mix *glaze*\n- [ ] Paint\n- [ ] Gone\n",
  );
  await project.apply("update", { id: "M4", title: "Paint it blue" });
  const changed = "## Shed\n- [ ] Sweep\n- [ ] Paint\n## Yard\n- [ ] Sweep\n  - [ ] Gutter\n" +
    "- [ ] Mix _glaze_\n## Done\n- [x] Buy clay (on Monday)\n";
  const { items, titled, report } = await again(changed);
  assert.deepEqual(items.map(({ title }) => title), ["Sweep", "Gutter"]);
  assert.deepEqual([titled("Sweep").tags, titled("Gutter").parent], [["Shed"], "M1"]);
  assert.deepEqual(report.split("\n"), [
    'M2 "Buy clay" is done in the source: `stepwell done M2`',
    'M5 "Gone" is no longer in the list, or was reworded',
  ]);
  const before = project.snapshot();
  assert.match((await again(changed)).report, /^M2 "Buy clay" is done/);
  assert.deepEqual(project.snapshot(), before);
});

Deno.test("a task that is put into a numbered list is the only new one", async () => {
  const list = (...titles) =>
    titles.map((title, index) => `- [ ] T00${index + 1} ${title}\n`).join("");
  const { again } = await imported("specs/001-kiln/tasks.md", list("Dig", "Lay", "Fire"));
  const { items, item } = await again(list("Dig", "Level", "Lay", "Fire"));
  assert.deepEqual([items.map(({ title }) => title), item("T002").dependsOn], [["Level"], ["M1"]]);
  assert.deepEqual((await again(list("Dig", "Level", "Lay", "Fire"))).items, []);
});

Deno.test("an OpenSpec change is known again in the archive", async () => {
  const { project } = await imported("openspec/changes/kiln/tasks.md", "- [ ] 1.1 Dig\n");
  const path = "openspec/changes/archive/2026-03-05-kiln/tasks.md";
  project.write(path, "- [ ] 1.1 Dig\n");
  const { items, noteGroups } = await moveIn(project, { path });
  assert.deepEqual([items, noteGroups.map(({ kind }) => kind)], [[], ["finishedSince"]]);
});

Deno.test("a renamed checklist is the same one, but not one that shares a task with it", async () => {
  const { project } = await imported("TODO.md", "- [ ] Dig\n- [ ] Lay\n- [ ] Test\n");
  project.write("PLAN.md", `${project.read("TODO.md")}- [ ] Fire\n`);
  project.write("shop/TODO.md", "- [ ] Test\n");
  assert.deepEqual((await moveIn(project, { path: "PLAN.md" })).byTitle, { Fire: "todo" });
  assert.deepEqual((await moveIn(project, { path: "shop" })).byTitle, { Test: "todo" });
});
