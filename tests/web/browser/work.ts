import assert from "node:assert/strict";
import fs from "node:fs";
import { WorkFolder } from "../../../src/runner/state/work_folder.ts";
import { CLI, GOOD, isAlive, PIPELINE, Shop, stages } from "../../runner/support.ts";
import { isWindows, Project } from "../../support/project.ts";
import { eventually } from "../support.ts";
import { audit } from "./audit.ts";
import { pageTest } from "./session.ts";

let shop;
const options = (items, { parks }) => ({
  path: "/work",
  ignore: isWindows,
  async prepare() {
    shop = await Shop.with(items);
    if (parks) await shop.work({ review: "human" });
    return shop.project;
  },
});

const LOUD =
  `echo '<img src=x> said the agent'; seq 5000 | sed 's/^/<i>line /' > src/long; ${GOOD}`;

pageTest(
  "parked work shows its diff and checks, and is approved or sent back",
  options({ H1: LOUD, H2: GOOD }, { parks: true }),
  async (t) => {
    const visit = (id) => t.page.getByRole("link", { name: `Item ${id}` }).press("Enter");
    await t.page.getByRole("link", { name: "Board" }).click();
    await t.drag(t.card("H1"), t.column("Done"));
    await t.see("The work on H1 has not landed");
    await t.page.getByRole("link", { name: "See it on the Work page" }).press("Enter");
    await t.button("Approve").waitFor();
    await t.page.getByRole("link", { name: "Activity" }).click();
    await t.button("Review H1").press("Enter");
    await t.see("tests passed", t.column("Checks"));
    await t.see("<i>line 1", t.column("Changes"));
    await t.see("<img src=x> said the agent", t.column("Log"));
    assert.ok(await t.page.locator(".line").count() < 1000);
    assert.deepEqual(await audit(t.page), []);
    fs.appendFileSync(
      WorkFolder.of(t.project.root).fileOf("H1", "logs"),
      `${"more and more\n".repeat(100_000)}the end\n`,
    );
    await t.see("the end", t.column("Log"));
    assert.ok((await t.column("Log").innerText()).length < 100_000);

    await t.button("Approve").dblclick();
    await t.see("Approved H1");
    await visit("H2");
    await t.button("Send back…").press("Enter");
    await t.page.keyboard.type("Use the mailer");
    await t.page.keyboard.press("ControlOrMeta+Enter");
    await t.see("Sent H2 back");
    assert.equal(await t.page.locator(".toast .bad").count(), 0);
    await t.see("Paused · attempt 2");
    await eventually(async () =>
      assert.deepEqual(stages(await t.project.call("work status")), { H1: "landed", H2: "paused" })
    );

    shop.script("H2", "echo mailer > src/H2");
    await shop.work();
    assert.match(shop.desk.read("H2.1"), /Use the mailer/);
    await t.see("Landed", t.page.getByRole("link", { name: "Item H1" }));
  },
);

pageTest(
  "a job shows live beside the queue, and the runner can be stopped",
  options({ H1: "echo thinking; sleep 600", H2: GOOD }, { parks: false }),
  async (t) => {
    await t.see("No agent has worked here yet");
    const running = shop.work({ jobs: 1 });
    try {
      await t.see("Agent at work · attempt 1");
      await t.see("thinking", t.column("Log"));
      await t.see("Item H2", t.column("Queue"));
      await t.button("Stop…").click();
      await t.button("Stop").click();
      await t.see("No runner is running");
      await eventually(async () => assert.equal((await shop.item("H1")).state, "ready"));
    } finally {
      await t.project.call("work stop");
      await running;
    }
  },
);

pageTest(
  "a card and its panel show the checks of an agent's work, as the Work page does",
  { ...options({ H1: GOOD, H2: "echo BAD > src/H2" }, { parks: true }), path: "/board?item=H1" },
  async (t) => {
    const panel = t.page.getByRole("complementary", { name: "Item H1" });
    await t.see("Passing", t.card("H1"));
    await t.see("Failing", t.card("H2"));
    await t.see("tests passed", panel);
    await panel.getByRole("link", { name: "Open the work" }).click();
    await t.see("tests passed", t.column("Checks"));
    await t.project.apply("done", { id: "H1", unverified: "not needed" });
    await t.see("Withdrawn", t.page.getByRole("link", { name: "Item H1" }).first());
  },
);

pageTest(
  "a parked job shows no evidence of an earlier commit",
  options({ H1: GOOD }, { parks: true }),
  async (t) => {
    await t.see("tests passed", t.column("Checks"));
    const branch = "stepwell/work/H1";
    const late = await t.project.git("commit-tree", "main^{tree}", "-p", branch, "-m", "Undo it");
    await t.project.git("branch", "--force", branch, late);
    await t.see("Its branch has changed since its checks ran");
    await t.see("None has run on this work", t.column("Checks"));
    await t.see("None yet", t.column("Changes"));
  },
);

pageTest(
  "a branch is reviewed commit by commit, the doubtful one first",
  {
    ...options({}, { parks: false }),
    path: "/",
    async prepare() {
      shop = await Shop.with({ H1: GOOD, H2: { expect: "proven" }, H3: GOOD });
      await shop.work({ onto: "night", attempts: 1 });
      return shop.project;
    },
  },
  async (t) => {
    await t.column("Proposed night").getByRole("link", { name: "Review" }).press("Enter");
    await t.see("Its verdict is too low for the trunk", t.column("Checks"));
    await t.see("src/H2", t.column("Changes"));
    for (const id of ["H1", "H3"]) {
      await t.page.keyboard.press("j");
      await t.see(`src/${id}`, t.column("Changes"));
    }
    await t.page.keyboard.press("s");
    await t.page.getByRole("dialog").getByRole("textbox").fill("- [ ] Name it well");
    await t.button("Add item").click();
    await t.holds("H4", { title: "Follow up on H3: Item H3", criteria: [] });
    await t.page.getByRole("link", { name: "Report" }).click();
    await t.see("Doubtful", t.column("Report"));
    assert.deepEqual(await audit(t.page), []);

    await t.project.git("merge", "night");
    await t.page.getByRole("link", { name: "Needs you" }).click();
    await t.button("Archive").click();
    await t.holds("H3", { archived: true });
  },
);

pageTest("a drop on Done runs the checks in sight, and can be cancelled", {
  ignore: isWindows,
  async prepare() {
    const check = 'echo $$ > .git/pid; echo "<b>testing</b>"; [ -e .git/quick ] || sleep 600';
    shop = await Shop.with({ H1: GOOD }, { "check.sh": check });
    return shop.project;
  },
}, async (t) => {
  const asked = [];
  t.page.on("request", (request) => asked.push(request.url()));
  await t.drag(t.card("H1"), t.column("Done"));
  await t.see("<b>testing</b>", t.page.getByRole("dialog", { name: "Checking H1" }));
  assert.deepEqual(await audit(t.page), []);
  await t.button("Cancel").click();
  await eventually(() => assert.ok(!isAlive(t.project.read(".git/pid").trim())));
  await t.card("H1", t.column("Todo")).waitFor();

  t.project.write(".git/quick", "");
  await t.drag(t.card("H1"), t.column("Done"));
  await t.see("Moved H1 to Done");
  assert.match(t.project.read("docs/archive/BACKLOG_ARCHIVE.md"), /passed: .*tests in run/);
  assert.deepEqual(asked.filter((url) => url.includes("work/status")), []);
});

pageTest("a suggestion is accepted on the board and in the graph, or declined", {
  async prepare() {
    const project = Project.fresh();
    for (const id of ["H1", "H2", "H3"]) {
      await project.apply("add", { id, title: id, priority: "high", status: "suggested" });
    }
    await project.apply("add", { id: "H4", title: "Part", parent: "H3", status: "suggested" });
    return project;
  },
}, async (t) => {
  for (const [id, page] of [["H1", "Board"], ["H2", "Graph"]]) {
    await t.page.getByRole("link", { name: page }).click();
    await t.page.locator(page === "Board" ? ".card" : ".node").first().waitFor();
    await t.button(`Actions for ${id}`).press("Enter");
    await t.choose("Accept");
    await t.holds(id, { state: "ready" });
  }
  await t.page.getByRole("link", { name: "Needs you 1" }).click();
  await t.button("Decline").click();
  await t.see("Nothing needs you");
  await t.holds("H4", { archived: true });
});

pageTest(
  "a wait, another machine's job and a dead runner show, and the browser tells of a need",
  options({ H1: GOOD, H2: GOOD }, { parks: true }),
  async (t) => {
    const folder = WorkFolder.of(t.project.root);
    const [own, other] = ["H1", "H2"].map((id) => folder.job(id));
    await t.page.getByRole("link", { name: "Needs you 2" }).waitFor();
    await t.page.evaluate(() => {
      document.hasFocus = () => false;
      globalThis.Notification = class {
        static permission = "granted";
        constructor(_, { body }) {
          globalThis.told = body;
        }
      };
    });
    const lease = { machine: "shed-pc", runner: "far", heldUntil: Date.now() + 3_600_000 };
    folder.recordElsewhere([{ ...other, ...lease, stage: "agent" }]);
    await t.see("Agent at work · attempt 1 · shed-pc");

    const until = new Date(Date.now() + 3_600_000).toISOString();
    const wait = { kind: "limit", cause: "its limit is reached", until };
    folder.heartbeat({ id: own.runner, startedAt: own.startedAt });
    folder.save({ ...own, stage: "agent", wait });
    await t.page.getByRole("link", { name: "Item H1" }).click();
    await t.see(/It waits until .*\d\d:\d\d, since its limit is reached/);

    folder.signOff(own.runner);
    await eventually(async () =>
      assert.match(await t.page.evaluate(() => globalThis.told), /a runner died while it had H1/)
    );
    await t.page.getByRole("link", { name: "Activity" }).click();
    await t.button("Settle", t.column("Stuck")).click();
    await t.button("Clear up").click();
    await t.column("Runner").waitFor({ state: "detached" });
  },
);

pageTest(
  "an agent's question is answered on the Work page",
  options({ H1: `${CLI} note H1 "Which colour?" --ask -y` }, { parks: true }),
  async (t) => {
    await t.see("Which colour?");
    await t.field("Your answer to H1").fill("Teal");
    assert.deepEqual(await audit(t.page), []);
    await t.button("Answer").click();
    await t.holds("H1", { state: "ready" });
    assert.match((await shop.item("H1")).notes.at(-1).text, /Teal/);
    await t.field("Your answer to H1").waitFor({ state: "detached" });
  },
);

pageTest("a goal is planned with a step as its check, and no flag is advised", {
  ...options({}, { parks: false }),
  async prepare() {
    shop = await Shop.with({});
    const plan = [
      { op: "add", title: "Greetings", ref: "goal" },
      { op: "add", title: "Greet", parent: "$goal", criteria: ["It greets"] },
    ];
    const command = `echo '${JSON.stringify(plan)}'`;
    shop.project.write(".stepwell/work.yaml", JSON.stringify({ command }));
    fs.rmSync(shop.project.path(".stepwell/pipeline.yaml"));
    return shop.project;
  },
}, async (t) => {
  await t.button("Plan a goal").click();
  await t.page.keyboard.type("Greet the members");
  await t.see(/has no check.*put a step into .stepwell.pipeline.yaml/);
  assert.doesNotMatch(await t.page.getByRole("dialog").innerText(), /--check/);

  t.project.write(".stepwell/pipeline.yaml", PIPELINE);
  await t.page.getByLabel("Check for every part").selectOption("tests");
  await t.page.getByText("has no check").waitFor({ state: "detached" });
  await t.button("Plan").click();
  await t.see("Suggested 2 items");
  await t.holds("M2", { check: ["tests"] });
});
