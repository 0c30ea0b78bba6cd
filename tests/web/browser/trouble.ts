/** The page must not hide what is wrong, or say what is not so. */
import assert from "node:assert/strict";
import fs from "node:fs";
import { PipelineProject, waitFor } from "../../pipeline/project.ts";
import { isWindows, Project, STEPWELL, TEST_ENV } from "../../support/project.ts";
import { eventually } from "../support.ts";
import { withPipeline } from "./projects.ts";
import { pageTest } from "./session.ts";

const visit = (t, name) => t.page.getByRole("link", { name, exact: true }).click();

pageTest(
  "damage shows on every page with its line, and holds back what would spread it",
  async (t) => {
    t.project.replace("BACKLOG.md", "### [ ] H5", "### H5");
    const before = t.project.snapshot();
    const notice = t.column("Problems in the plan");
    await t.see(/BACKLOG.md, line 36:.*### H5/, notice);
    await t.drag(t.card("H4"), t.column("Done"));
    await t.see("H4 would take another item’s text into the archive");
    assert.deepEqual(t.project.snapshot(), before);
    for (const page of ["Graph", "Plan", "Activity", "Work", "Flow", "Runs"]) {
      await visit(t, page);
      await t.page.getByRole("heading", { name: page, exact: true }).waitFor();
      await t.see("line 36", notice);
    }
    t.project.replace("BACKLOG.md", "### H5", "### [ ] H5");
    await notice.waitFor({ state: "hidden" });
  },
);

pageTest(
  "the Plan page counts as status does, and shows rows and scope that lack their other half",
  {
    path: "/plan",
  },
  async (t) => {
    const [lastRow] = t.project.read("PROGRESS.md").match(/^\| 3\.\d.*$/gm).slice(-1);
    t.project.replace("PROGRESS.md", lastRow, "| 4.1 | A row alone | ✅ |");
    const { done, total } = (await t.project.call("status")).doneQuote;
    await t.see(`${done} of ${total} steps done`);
    await t.see("No phase block describes these rows");
    await t.see(lastRow.match(/3\.\d/)[0], t.page.locator("li", { hasText: "No row" }));
    await t.button("Plan a phase").click();
    await t.field("Title").fill("Next");
    await t.field("Steps, one a line").fill("One");
    await t.button("Plan").click();
    await t.see("Planned 1 step of Phase 5");
  },
);

pageTest("a numbered list starts where its text does", { path: "/board?item=L2" }, async (t) => {
  await t.project.apply("update", { id: "L2", text: "1. one\n2. two\n\nThen\n\n7. seven" });
  await t.see("seven", t.page.locator(".markdown"));
  const starts = await t.page.locator(".markdown ol").evaluateAll((all) =>
    all.map(({ start }) => start)
  );
  assert.deepEqual(starts, [1, 7]);
});

pageTest("a project whose folder is gone says so, and nothing creates it again", async (t) => {
  const other = Project.copy();
  t.server.list({ Elsewhere: other.root });
  await t.page.getByRole("link", { name: "Elsewhere" }).click();
  await t.card("H5").waitFor();
  fs.rmSync(other.root, { recursive: true });
  await t.see("This project’s folder is gone");
  assert.equal(await t.button("Create the plan").count(), 0);
  const reply = await fetch(
    `${t.server.origin}/api/operations/init${new URL(t.page.url()).search}`,
    {
      method: "POST",
      headers: { authorization: `Bearer ${t.server.token}` },
    },
  );
  assert.equal((await reply.json()).error.code, "FOLDER_GONE");
  assert.equal(fs.existsSync(other.root), false);
});

async function withPlannedFlow() {
  const project = Project.copy();
  await project.call("flow init", { phase: "Phase 3" });
  await project.call("flow submit-plan");
  return project;
}

pageTest("a double click approves once, and a person can block a flow that has moved on", {
  prepare: withPlannedFlow,
  path: "/flow",
}, async (t) => {
  await t.button("Approve the plan").dblclick({ delay: 30 });
  await t.see("Approved the plan");
  await t.button("Block…").click();
  await t.page.getByLabel("Why?").fill("Wrong direction");
  const { moves } = await t.project.call("flow status");
  await t.project.call(`flow ${moves.find(({ needs }) => !needs).verb}`);
  assert.equal(await t.page.locator(".toast .bad").count(), 0);
  await t.button("Block").click();
  await t.see("Blocked until you lift it");
  await t.see("Human", t.page.locator(".log li", { hasText: "Wrong direction" }));
});

function withSteps(steps) {
  const project = Project.copy();
  for (const [name, code] of Object.entries(steps)) project.write(`${name}.js`, code);
  const listed = Object.keys(steps).map((name, at, names) => (
    {
      name,
      run: `"${Deno.execPath()}" run -A ${name}.js`,
      needs: names.slice(0, at),
      output: "text",
    }
  ));
  project.write(".stepwell/pipeline.yaml", JSON.stringify({ version: 1, steps: listed }));
  return project;
}

pageTest("a run shows the step that is running, and that it was killed", {
  prepare: () =>
    withSteps({
      quick: "",
      slow: 'Deno.writeTextFileSync("pid", `${Deno.pid}`); setTimeout(() => {}, 120_000)',
      last: "",
    }),
  path: "/runs",
}, async (t) => {
  const run = new Deno.Command(Deno.execPath(), {
    args: [...STEPWELL, "pipeline", "run"],
    cwd: t.project.root,
    env: TEST_ENV,
    stdout: "null",
    stderr: "null",
  }).spawn();
  const step = (name) => t.page.getByRole("group", { name: `Step ${name}` });
  const pid = await eventually(() => Number(/\d+/.exec(t.project.read("pid"))[0]));
  try {
    await t.see("running", step("slow"));
    await t.see("waits", step("last"));
    run.kill("SIGKILL");
    await run.status;
    await t.see("interrupted", step("slow"));
  } finally {
    await Promise.resolve().then(() => Deno.kill(pid)).catch(() => {});
  }
});

pageTest("under a job limit, a run shows the very unit that is running", {
  prepare: () =>
    new PipelineProject([
      { name: "list", run: `echo '{"all": [0, 1, 2]}'` },
      { name: "fan", each: "all", run: `read n; ${waitFor("go$n")}; echo 1` },
      { name: "other", run: "echo 1" },
    ], Project.copy().snapshot()),
  path: "/runs",
  ignore: isWindows,
}, async (t) => {
  const shows = (wanted) =>
    eventually(async () => {
      const rows = await t.page.getByRole("group", { name: /^Step / }).allTextContents();
      assert.deepEqual(rows, wanted);
    });
  const stopper = new AbortController();
  const running = t.project.pipeline("run", { jobs: 1 }, { signal: stopper.signal });
  try {
    await shows(["fan[0]running", "otherwaits"]);
    t.project.write("go0", "");
    await shows(["fan[1]running", "otherwaits"]);
  } finally {
    stopper.abort();
    await running;
  }
});

pageTest("output shows without colour codes, and a long one can be read to its end", {
  async prepare() {
    const project = withSteps({
      loud: `console.error("\\x1b[31mred alert\\x1b[0m");
        console.log(Array.from({ length: 9000 }, (_, at) => "\\x1b[1mline\\x1b[0m of output " + at).join("\\n"))`,
    });
    await project.call("pipeline run");
    return project;
  },
  path: "/runs",
}, async (t) => {
  await t.see(/^red alert\s*$/);
  await t.button("Show the whole output").click();
  await t.see("Part 1 of 5");
  for (let part = 1; part < 5; part++) await t.button("Later").click();
  await t.see("line of output 8999");
  assert.doesNotMatch(await t.page.locator("main").innerText(), /\[\d+m/);
});

pageTest(
  "a comparison has the older run on the left",
  { prepare: withPipeline, path: "/runs" },
  async (t) => {
    const older = await t.project.call("pipeline run");
    const newer = await t.project.call("pipeline run");
    await t.page.getByRole("link", { name: older.id }).click();
    await t.button("Compare with…").click();
    await t.page.getByRole("menuitem", { name: newer.id }).click();
    await t.page.locator("th.mono").first().waitFor();
    assert.deepEqual(await t.page.locator("th.mono").allInnerTexts(), [older.id, newer.id]);
  },
);

pageTest("a backup says what it leaves out", async (t) => {
  await t.button("Export").click();
  await t.choose("Backup (JSON)");
  await t.see("A backup leaves out flows, runs");
});

pageTest("an import can take one project of a backup", async (t) => {
  const projects = ["Garden", "Kitchen"].map((name) => ({
    version: 1,
    project: { id: name.toLowerCase(), name },
    tasks: [{ id: `${name}-1`, title: `Tidy the ${name}`, status: "todo", priority: "medium" }],
    tags: [],
  }));
  t.project.write("backup.json", JSON.stringify({ version: 1, projects }));
  await t.button("Import").click();
  await t.page.locator("input[type=file]").setInputFiles(t.project.path("backup.json"));
  await t.see("2 open items");
  await t.page.getByRole("dialog").getByRole("combobox").selectOption("Kitchen");
  await t.see("1 open item");
  await t.button("Import", t.page.getByRole("dialog")).click();
  await t.holds("M8", { title: "Tidy the Kitchen" });
  assert.doesNotMatch(t.project.read("BACKLOG.md"), /Garden/);
});

pageTest("an import with doubts is written once its preview has shown them", async (t) => {
  t.project.write("list.md", "- [ ] Buy clay\n- Sweep the floor\n");
  await t.button("Import").click();
  await t.page.locator("input[type=file]").setInputFiles(t.project.path("list.md"));
  await t.see("Looks like a task, but is not imported");
  await t.button("Import", t.page.getByRole("dialog")).click();
  await t.holds("M8", { title: "Buy clay" });
});
