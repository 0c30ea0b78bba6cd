import assert from "node:assert/strict";
import { CLI, Shop } from "../../runner/support.ts";
import { isWindows } from "../../support/project.ts";
import { audit } from "./audit.ts";
import { pageTest } from "./session.ts";

const PLAN = [
  { op: "add", title: "Greetings", ref: "goal", text: "Non-goals: mail." },
  { op: "add", title: "Greet", parent: "$goal", criteria: ["It greets"], check: ["tests"] },
];

/** It plans, then asks, then does the work, and then does it as the review says. */
const AGENT = `
brief=$(cat)
case $STEPWELL_ITEM:$brief in
  plan-*) echo '${JSON.stringify(PLAN)}' ;;
  *"Say hi instead"*)
    echo "$brief" > "$DESK/last brief"
    echo 'export const word = "hi";' > "src/café menu.js"
    echo "It says hi now." ;;
  *"In English"*)
    echo 'export const word = "hello";' > "src/café menu.js"
    mkdir -p tests; echo 'grep -q word src/caf*' > tests/word.sh
    git mv src/shared "src/our notes"
    ${CLI} note $STEPWELL_ITEM --tick all -y > /dev/null
    echo "It greets <b>kindly</b>." ;;
  *) ${CLI} note $STEPWELL_ITEM "Which <i>language</i>?" --ask -y ;;
esac
`;

let shop;

pageTest("a goal becomes a landed, reviewed change without a terminal", {
  ignore: isWindows,
  path: "/needs",
  async prepare() {
    shop = await Shop.with({}, { "src/café menu.js": 'export const word = "none";\n' });
    shop.desk.write("agent.sh", AGENT);
    const command = `DESK="${shop.desk.root}" sh "${shop.desk.path("agent.sh")}"`;
    shop.project.write(".stepwell/work.yaml", JSON.stringify({ command, expect: "passed" }));
    await shop.project.git("commit", "-am", "Choose the agent");
    return shop.project;
  },
}, async (t) => {
  const press = async (...keys) => {
    for (const key of keys) await t.page.keyboard.press(key);
  };
  const inspect = async () => assert.deepEqual(await audit(t.page), []);
  const runAndReturn = async () => {
    await t.button("Start a run").click();
    await t.page.getByLabel("Review").selectOption("human");
    await t.see("Greet", t.column("Items to take"));
    await t.see("3 attempts");
    await t.button("Start").click();
    await t.see("The run has started");
    await t.page.getByRole("link", { name: "Needs you" }).click();
  };

  await t.see("Nothing needs you");
  await t.button("Plan a goal").click();
  await t.page.keyboard.type("Greet the members");
  await t.see("a copy of your last commit");
  await inspect();
  await t.button("Plan").click();
  await t.see("It greets", t.column("Suggested M1"));
  assert.match(await t.page.title(), /^\(1\) .*Needs you/);
  await t.button("Accept").click();
  await t.holds("M2", { state: "ready" });

  await runAndReturn();
  await t.see("Which <i>language</i>?", t.column("Question M2"));
  await inspect();
  await t.field("Your answer to M2").fill("In English");
  await press("ControlOrMeta+Enter");
  await t.see("Answered M2");

  await runAndReturn();
  await t.column("Parked M2").getByRole("link", { name: "Review" }).click();
  await t.see("tests passed", t.column("Checks"));
  await t.see("It greets <b>kindly</b>.", t.column("Summary"));
  await t.see("tests/word.sh", t.column("Tests"));
  await t.see("2 files", t.column("Changes"));
  await t.see("src/shared → src/our notes", t.column("Changes"));
  await t.page.locator(".added mark.hljs-string", { hasText: "hello" }).waitFor();
  await press("n", "n", "ArrowDown", "ArrowDown", "Enter");
  await t.field("Your comment on src/café menu.js:1").pressSequentially("Say hi instead");
  await inspect();
  await t.page.reload();
  await t.button("Send back with 1 comment…").waitFor();
  await press("s");
  await t.button("Send back").click();
  await t.see("Sent M2 back");

  await runAndReturn();
  await t.column("Parked M2").getByRole("link", { name: "Review" }).click();
  assert.match(shop.desk.read("last brief"), /src\/café menu.js:1\s+> .*"hello";\s+Say hi instead/);
  await t.see("It says hi now.", t.column("Summary"));
  await t.button("Approve").waitFor();
  await press("a", "Enter");
  await t.holds("M2", { archived: true });
  await t.see("Landed", t.page.getByRole("link", { name: "Greet M2" }));
  assert.match(await t.project.git("show", "main:src/café menu.js"), /"hi"/);
  await t.page.getByRole("link", { name: "Runs" }).click();
  await t.page.getByRole("navigation", { name: "Runs and reports" }).waitFor();
});
