import assert from "node:assert/strict";
import { readAnswer } from "../../src/operations/planner/answer.ts";
import { CLI, GOOD, Shop, stages, test, until } from "./support.ts";

const add = (title, fields) => ({ op: "add", title, ...fields });
const part = (title, fields) =>
  add(title, { parent: "$goal", criteria: ["It holds"], check: ["tests"], ...fields });
const PARENT = add("Holds", { ref: "goal", text: "Non-goals: mail." });
const PLAN = [PARENT, part("A", { ref: "a" }), part("B", { dependsOn: ["$a"], expect: "passed" })];
const FRAME = { steps: ["tests"], hasGivenChecks: false };

/** Plans with an agent that gives these answers in turn, after it has run `before`. */
function plan(shop, input, answers, { before = ":", ...context } = {}) {
  answers.forEach((answer, index) =>
    shop.desk.write(`answer.${index + 1}`, JSON.stringify(answer))
  );
  const command = `DESK="${shop.desk.root}"; cat > "$DESK/prompt.$STEPWELL_ATTEMPT"; ` +
    `(${before}) >&2; cat "$DESK/answer.$STEPWELL_ATTEMPT"`;
  return shop.project.apply("plan", { command, ...input }, context);
}

async function assertNoTrace(shop) {
  await shop.assertTidy();
  assert.equal(await shop.project.git("branch", "--list", "stepwell/*"), "");
  assert.deepEqual((await shop.project.call("work status")).jobs, []);
}

test("a goal becomes suggestions in one write, and then landed work", async () => {
  const shop = await Shop.with({});
  const { project } = shop;
  const before = project.snapshot();
  const goal = "Add holds\n- [ ] no criterion\n- **Status:** todo\n### [ ] K9 — No item — 🔴";
  const meddles = `cat src/shared > "$DESK/seen"; echo x > src/shared; git commit -qam x; ` +
    `${CLI} add Own -y 2> "$DESK/refusal"`;
  const { id, items } = await plan(shop, { goal }, [PLAN], { before: meddles });
  assert.deepEqual(
    items.map(({ id, parent, dependsOn, expect }) => [id, parent, dependsOn, expect]),
    [
      ["M1", undefined, [], undefined],
      ["M2", "M1", [], undefined],
      ["M3", "M1", ["M2"], "passed"],
    ],
  );
  assert.deepEqual(shop.lines("seen"), ["one"]);
  assert.match(shop.desk.read("refusal"), /may not change the plan/);
  assert.match(shop.desk.read("prompt.1"), /> Add holds[^]*## Cutting the work[^]*- tests: `sh ch/);
  assert.doesNotMatch(shop.desk.read("prompt.1"), /## Adding it/);
  const parent = await shop.item(id);
  assert.deepEqual([parent.state, parent.criteria], ["suggested", []]);
  assert.match(parent.text, /^> Add holds\n[^]*Non-goals: mail\./);
  assert.deepEqual((await shop.work()).jobs, []);
  await assertNoTrace(shop);
  await project.apply("undo");
  assert.deepEqual(project.snapshot(), before);

  const again = await plan(shop, { goal }, [PLAN]);
  await project.apply("work approve", { id: again.id });
  const ids = again.items.slice(1).map(({ id }) => id);
  for (const id of ids) shop.script(id, `${GOOD}; ${CLI} note ${id} --tick all -y`);
  assert.deepEqual(Object.values(stages(await shop.work({ ids }))), ["landed", "landed"]);
});

test("an invalid answer goes back with its errors, and in the end adds nothing", async () => {
  const shop = await Shop.with({});
  const answers = [
    [PARENT, part("A", { check: ["npm test"] })],
    [PARENT, part("A", { dependsOn: ["H9"] })],
    PLAN,
  ];
  const before = shop.project.snapshot();
  await assert.rejects(plan(shop, { goal: "Holds", attempts: 2 }, answers), { code: "NO_PLAN" });
  await assert.rejects(plan(shop, { goal: "Holds" }, [[]]), /nothing to plan/);
  assert.deepEqual(shop.project.snapshot(), before);
  assert.equal((await plan(shop, { goal: "Holds" }, answers)).attempts, 3);
  assert.match(
    shop.desk.read("prompt.2"),
    /"npm test" is no step of the pipeline; choose from tests/,
  );
  assert.match(shop.desk.read("prompt.3"), /- operation 2 \(add\): .*H9/);
  await assertNoTrace(shop);
});

test("an item is split into parts that take its priority and its check", async () => {
  const shop = await Shop.with({ H1: { text: "Too large" } });
  const parts = [add("A", { criteria: ["x"], status: "todo" }), add("B", { parent: "H1" })];
  const result = await plan(shop, { goal: "H1" }, [parts, parts]);
  assert.match(shop.desk.read("prompt.1"), /split: H1\n\n> Item H1\n>\n> Too large/);
  assert.deepEqual(result.items.map(({ id, parent, check }) => [id, parent, check]), [
    ["H2", "H1", ["tests"]],
    ["H3", "H1", ["tests"]],
  ]);
  assert.deepEqual([result.attempts, result.warnings], [2, [
    'operation 2 ("B"): it has no criteria',
  ]]);
  assert.equal((await shop.item("H2")).state, "suggested");
  assert.equal((await shop.project.apply("work approve", { id: "H1" })).accepted.length, 2);
});

test("a preview starts no agent, and a plan that is stopped leaves nothing behind", async () => {
  const shop = await Shop.with({});
  const command = `touch "${shop.desk.path("started")}"; sleep 60`;
  const { prompt } = await shop.project.call("plan", { goal: "Holds", command });
  assert.ok(prompt.includes("> Holds") && !shop.has("started"));
  const abort = new AbortController();
  const planning = shop.project.apply("plan", { goal: "Holds", command }, { signal: abort.signal });
  await until(() => shop.has("started"));
  abort.abort();
  await assert.rejects(planning, { code: "INTERRUPTED" });
  await assertNoTrace(shop);
});

Deno.test("an answer is found among an agent's words, in each form of a batch", () => {
  const json = JSON.stringify(PLAN, undefined, 2);
  for (
    const said of [
      json,
      JSON.stringify({ operations: PLAN }),
      PLAN.map((one) => JSON.stringify(one)).join("\n"),
      `[1] I read it.\n${json}\nThat is all.`,
      `A draft:\n\`\`\`json\n[]\n\`\`\`\nNow:\`\`\`json\n${json}\n\`\`\`\nRun\n\`\`\`sh\nls\n\`\`\`\n`,
    ]
  ) {
    const { additions, errors, gaps } = readAnswer(said, FRAME);
    assert.deepEqual([additions.length, errors, gaps], [3, [], []], said);
  }
});

Deno.test("an answer may only add one parent and its parts", () => {
  for (
    const [answer, error] of [
      [[PARENT, { op: "remove", id: "H1" }], /only adds/],
      [[PARENT, add("Loose")], /parent must be the first item/],
      [[PARENT, part("A", { parent: "H1" })], /parent must be the first item/],
      [[PARENT, part("A", { text: "- **Check:** lax" })], /has the field/],
      [[PARENT, part("A", { colour: "red" })], /unknown parameter "colour"/],
    ]
  ) assert.match(readAnswer(JSON.stringify(answer), FRAME).errors.join(), error);
  assert.match(readAnswer("I cannot.", FRAME).errors[0], /no JSON/);
});

Deno.test("the example in the prompt is itself a valid plan", () => {
  const skill = Deno.readTextFileSync(
    new URL("../../skills/stepwell-plan/SKILL.md", import.meta.url),
  );
  const { additions, errors, gaps } = readAnswer(skill, FRAME);
  assert.deepEqual([additions.length, errors, gaps], [3, [], []]);
});
