import assert from "node:assert/strict";
import fs from "node:fs";
import { planWith, times } from "../../support/linked_plans.ts";
import { Project, run, STEPWELL } from "../../support/project.ts";
import { Team, teamTest } from "../../team/support.ts";

/** Runs `stepwell projects …` for a user with an empty list. */
function newUser() {
  const home = new Project();
  const env = { STEPWELL_CONFIG_DIR: home.path("config") };
  const projects = async (...args) => {
    const { code, stdout, stderr } = await run(
      Deno.execPath(),
      [...STEPWELL, "projects", ...args, "--json"],
      { cwd: home.root, env },
    );
    if (code !== 0) throw new Error(stderr);
    return JSON.parse(stdout);
  };
  return { home, projects };
}

Deno.test("projects gives status, items and search across them, past a missing folder", async () => {
  const { home, projects } = newUser();
  assert.deepEqual((await projects()).projects, []);
  assert.deepEqual(home.snapshot(), {});
  const [gone, shed] = [Project.fresh(), Project.copy()];
  const shop = await planWith([{ title: "Mail receipts", tags: "mail" }]);
  await projects("add", gone.root, "--name", "gone");
  await projects("add", shed.root, "--name", "shed", "--target-date", "31 March 2027");
  await projects("add", shop.root, "--name", "shop");
  fs.rmSync(gone.root, { recursive: true });

  const [first, second] = (await projects()).projects;
  assert.match(first.problem, /is no folder/);
  assert.deepEqual([second.targetDate, second.figures.open, second.figures.ready], [
    "2027-03-31",
    15,
    7,
  ]);
  const names = (list) => list.map(({ project, id }) => `${project} ${id}`);
  const { items, skipped } = await projects("backlog", "--tags", "mail");
  assert.deepEqual(names(items), ["shed H5", "shed M3", "shop H1"]);
  assert.deepEqual(skipped.map(({ project }) => project), ["gone"]);
  assert.deepEqual(names((await projects("search", "reciepts")).results), ["shop H1"]);

  await assert.rejects(projects("add", shop.root), /already listed, as "shop"/);
  await assert.rejects(projects("add", home.root), /has no STEPWELL plan/);
  await projects("update", "shed", "--status", "archived");
  await projects("remove", gone.root);
  const after = await projects("backlog");
  assert.deepEqual([names(after.items), after.skipped], [["shop H1"], []]);
});

Deno.test("projects added at once are all kept", async () => {
  const { projects } = newUser();
  await Promise.all(times(6, () => projects("add", Project.fresh().root)));
  assert.equal((await projects("list")).projects.length, 6);
});

Deno.test("projects refuses a folder that is listed, and a target before the start", async () => {
  const { projects } = newUser();
  const [shed, shop] = [Project.fresh(), Project.fresh()];
  await projects("add", shed.root, "--name", "shed", "--start-date", "2027-05-01");
  await projects("add", shop.root, "--name", "shop");
  await assert.rejects(projects("update", "shop", "--path", shed.root), /listed, as "shed"/);
  await assert.rejects(
    projects("update", "shed", "--target-date", "2027-01-01"),
    /2027-01-01 is before the start date 2027-05-01/,
  );
});

Deno.test("the table of projects shows their descriptions", async () => {
  const { home, projects } = newUser();
  await projects("add", Project.fresh().root, "--description", "Tool\nlibrary");
  const env = { STEPWELL_CONFIG_DIR: home.path("config") };
  const { stdout } = await run(Deno.execPath(), [...STEPWELL, "projects"], { env });
  assert.match(stdout, /Description\n.* Tool library\n/);
});

teamTest("a listed project can move to a clone whose plan is shared", async () => {
  const { projects } = newUser();
  const { first: clone } = await Team.start({ items: 1 });
  await projects("add", Project.fresh().root, "--name", "shed");
  await projects("update", "shed", "--path", clone.root);
  assert.equal((await projects()).projects[0].figures.open, 1);
});
