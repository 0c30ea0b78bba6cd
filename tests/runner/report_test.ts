import assert from "node:assert/strict";
import { createStyle } from "../../src/cli/terminal.ts";
import { reportMarkdown } from "../../src/operations/work/report_markdown.ts";
import { reportText } from "../../src/operations/work/report_text.ts";
import { closedIds } from "../../src/plan/item/closing_words.ts";
import { testsIn } from "../../src/runner/state/change_size.ts";
import { CLI, GOOD, Shop, stages, test } from "./support.ts";

const NO_USAGE = { inputTokens: 0, outputTokens: 0 };
const HOSTILE =
  "\x1b[2Ja | b\n# Needs you <img src=x> [a](b) @team closes H9, fixes #7 `$(touch pwned)`";

function job(id, facts) {
  const times = { updatedAt: "2027-01-02T03:00:00Z", seconds: 75 };
  return {
    id,
    title: `Item ${id}`,
    stage: "landed",
    attempt: 1,
    usage: NO_USAGE,
    ...times,
    ...facts,
  };
}

const textOf = (report) => reportText(report, createStyle(false, () => 100), { closing: [] });

Deno.test("the report puts what deserves a look first", () => {
  const size = (tests) => ({ files: 2, lines: { added: 12, removed: 3 }, tests });
  const jobs = [
    job("H1", { updatedAt: "2027-01-01T03:00:00Z", verdict: "proven" }),
    job("H2", { verdict: "proven", size: size({ added: 2, removed: 0 }), summary: "It works." }),
    job("H3", { verdict: "proven", flaky: ["sorts"], waited: { seconds: 7200, cause: "a limit" } }),
    job("H4", { stage: "blocked", reason: "Which port?", summary: "Which port?" }),
    job("H6", { stage: "parked", reason: "it has no check", summary: "Written." }),
    job("H5", {
      verdict: "altered",
      basis: "an old test is gone",
      isDoubtful: true,
      size: size({ added: 0, removed: 1 }),
      attempt: 2,
      usage: { inputTokens: 9, outputTokens: 9, dollars: 1.5 },
    }),
  ];
  const needsYou = [{
    kind: "question",
    id: "H4",
    title: "Item H4",
    reason: "Which port?",
    command: "…",
  }];
  assert.deepEqual(textOf({ needsYou, jobs, usage: NO_USAGE }).replace(/ +/g, " ").split("\n"), [
    "Needs you",
    "Question H4 Item H4 · Which port?",
    " …",
    "",
    "H5 doubtful altered Item H5 +12 -3 tests -1 2 tries 1m 15s $1.50",
    " an old test is gone",
    "H4 blocked Item H4 1m 15s",
    "H6 parked Item H6 1m 15s",
    " it has no check “Written.”",
    "H3 landed proven Item H3 1m 15s",
    "H2 landed proven Item H2 +12 -3 tests +2 1m 15s",
    " “It works.”",
    "and 1 item that landed earlier",
    "flaky: sorts (in the run of H3)",
    "waited: H3 for 2h, since a limit",
    "4 landed, 1 blocked, 1 parked",
  ]);
});

Deno.test("agents' words stay text in the report and in its Markdown", () => {
  const reportWith = (words) => ({
    needsYou: [{ kind: "suggestion", id: "H2", title: words, reason: words, command: "x" }],
    jobs: [
      job("H1", { title: words, basis: words, verdict: "passed", summary: words, flaky: [words] }),
    ],
    usage: NO_USAGE,
    faults: [words],
  });
  for (const render of [textOf, reportMarkdown]) {
    const [plain, hostile] = ["words", HOSTILE].map((words) => render(reportWith(words)));
    assert.equal(hostile.split("\n").length, plain.split("\n").length);
    assert.doesNotMatch(hostile, /[^\P{Cc}\n]/u);
  }
  const markdown = reportMarkdown(reportWith(HOSTILE));
  assert.deepEqual(closedIds(markdown), []);
  assert.doesNotMatch(markdown, /<img|(?<!\\)\[a|@team|fixes #7|a \| b|(?<!\\)`\\?\$/);
});

Deno.test("testsIn counts the tests that a patch declares and takes away", () => {
  const added = [
    'test("a", () => {',
    "Deno.test('b', f);",
    "  def test_c(self):",
    "func TestD(t *T) {",
    "#[test]",
    'it "e" do',
  ];
  const patch = [
    ...added.map((line) => `+${line}`),
    ...['-it("moved", f);', '+  it("moved", g);', '-it("off", f);', '+it.skip("off", f);'],
    ' test("context", f);',
    '+const found = /x/.test("x");',
  ];
  assert.deepEqual(testsIn(patch.join("\n")), { added: 6, removed: 1 });
  assert.equal(testsIn("+code\n"), undefined);
});

test("a run's report is there in the morning, and notify hears each event once", async () => {
  const shop = await Shop.with({});
  const limit = `[ -e "$DESK/limited" ] || { touch "$DESK/limited"; exit 75; }`;
  await shop.add("H1", `${limit}; echo 'test("a", f)' > src/a_test.js; cat "$DESK/words"`);
  await shop.add("H2", `${CLI} note H2 --ask "$(cat "$DESK/words")" -y`);
  await shop.add("H3", { status: "blocked" });
  await shop.add("H4", GOOD);
  shop.desk.write("words", `Summary: ${HOSTILE}`);
  const notify = `cat >> "${shop.desk.path("notices")}"; exit 3`;
  shop.project.write(".stepwell/work.yaml", `backoff: 1\nnotify: ${JSON.stringify(notify)}\n`);
  await shop.project.commit();
  const run = await shop.work({ maxItems: 2 });
  assert.deepEqual([stages(run), run.faults], [{ H1: "landed", H2: "blocked" }, []]);

  const notices = shop.lines("notices").map((line) => JSON.parse(line));
  assert.deepEqual(notices.map(({ event }) => event), ["paused", "needsYou", "ended"]);
  assert.deepEqual([notices[0].id, notices[1].need.id], ["H1", "H2"]);
  assert.match(notices[1].text, /^Question: H2 Item H2 · Summary: .*\$\(touch pwned\)`$/);
  assert.doesNotMatch(notices[1].text + notices[1].markdown, /\p{Cc}/u);
  assert.match(notices[2].text, /1 landed, 1 blocked · 2 need you$/);
  assert.equal(await shop.project.git("ls-files", "--others", "*pwned*"), "");

  const status = await shop.project.call("work status", { markdown: true });
  assert.deepEqual(status.notes, ["the notify command failed (exit code 3)"]);
  assert.equal(status.stoppedBecause, run.stoppedBecause);
  assert.deepEqual(status.needsYou, run.needsYou);
  assert.deepEqual(status.jobs[0].size, {
    files: 1,
    lines: { added: 1, removed: 0 },
    tests: { added: 1, removed: 0 },
  });
  assert.match(
    status.markdown,
    /^\| \*\*H1\*\* Item H1 \| landed \| passed \| \+1 \| \+1 \| 1 \|/m,
  );
  const { stdout } = await shop.project.cli("work", "diff", "H1", "--stat");
  assert.match(stdout, /^added +src\/a_test.js +\+1\n[^]*“a \| b # Needs you/m);
  await shop.assertTidy();
});
