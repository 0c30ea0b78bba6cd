/** A tracking field that someone typed is either read, or warned of with its line. */
import assert from "node:assert/strict";
import { refusal } from "../../pipeline/project.ts";
import { Project } from "../../support/project.ts";

const BODY_LINE = 6;

function withBody(body, lineEnd = "\n") {
  const lines = ["# Backlog", "", "## 🟠 High", "", "### [ ] H1 — Fix — 🟠", "- **Problem:** x"];
  const rest = [
    "",
    "### [ ] H2 — Other — 🟠",
    "",
    "### [ ] H3 — Third — 🟠",
    "",
    "## ✅ Done Index",
    "",
  ];
  return Project.fresh({ "BACKLOG.md": [...lines, ...body.split("\n"), ...rest].join(lineEnd) });
}

async function unreadLines(project) {
  const { warnings } = await project.call("validate");
  return warnings.filter(({ code }) => code === "FIELD_UNREADABLE").map(({ line }) =>
    line - BODY_LINE
  );
}

Deno.test("a value below its label is read, and is replaced whole", async () => {
  for (
    const [body, key, value, other] of [
      ["- **Check:**\n  - lint\n  - `tests`", "check", ["lint", "tests"], ["lint", "tests", "e2e"]],
      ["- **Check**:\n\n\t* [ ] tests\n\t\t* all of them", "check", ["tests"], ["tests", "e2e"]],
      ["- **Check:** \n  lint,\n  tests", "check", ["lint", "tests"], ["lint", "tests", "e2e"]],
      ["- **Prüfung:**\ntests", "check", ["tests"], ["tests", "e2e"]],
      ["- **Depends on:**\n  1. H2 (the API)\n  2. H3", "dependsOn", ["H2", "H3"], ["H3"]],
      ["- **Tags:**\n  - needs design\n  - api", "tags", ["needs design", "api"], ["ui"]],
      ["- **Status:**\n  doing", "status", "doing", "review"],
      ["- **Due:**\n  - 2026-03-01", "due", "2026-03-01", "2026-04-01"],
      ["- **Assignee:**\n  Ada Byron", "assignee", "Ada Byron", "bo"],
      ["- **Parent:**\n  H2", "parent", "H2", "H3"],
    ]
  ) {
    for (const lineEnd of ["\n", "\r\n"]) {
      const project = withBody(`${body}\n- **Fix:** y`, lineEnd);
      const valueOf = async () => (await project.call("backlog")).items[0][key];
      assert.deepEqual([await valueOf(), await unreadLines(project)], [value, []], body);
      await project.apply("update", { id: "H1", [key]: other });
      assert.deepEqual(await valueOf(), other, body);
      assert.match(project.read("BACKLOG.md"), /x\r?\n- \*\*.*\r?\n- \*\*Fix:\*\* y/, body);
    }
  }
});

Deno.test("a Check in another shape is warned of, and keeps its item from being finished", async () => {
  for (
    const body of [
      "- **Checks:** tests",
      "- Check: tests",
      "check: npm test",
      "**Check:** tests",
      "- *Check:* lint, tests",
      "- **Check** tests",
      "- **Check** - tests",
      "- **Check** — lint, tests",
      "- **Check: tests**",
      "  - **Check:** tests",
      "1. **Check:** tests",
      "> **Prüfungen:** tests",
      "- Check: `npm test` must pass before the release",
      "- **Check:**\n- tests",
      "- **Check:**\n  ```sh",
      "- **Check:** lint\n  - tests",
      "\n## Notes\n\n- **Check:** tests",
      "\n---\n\nCheck: tests",
      "\n| Field | Value |\n| --- | --- |\n| Check | tests |",
      "| **Checks:** | `npm test` |",
      "| Size | S | Check | lint, tests |",
      "Check | tests",
      "| - **Check:** tests |",
      "| Check: tests |",
      "- **Location:** a.ts · **Check:** tests",
      "- **Size:** S, check: tests",
      "- ✅ **Check**: tests",
      "- ✅ Check: tests",
      "- **🧪 Check:** tests",
      "- **Check (CI):** tests",
      "- **Check command:** npm test",
      "- **Check** -> tests",
      "- \\*\\*Check:\\*\\* tests",
      "- **Fix:** y. Check: tests",
      "- **Check:**\nnpm test",
      "- <b>Check:</b> tests",
    ]
  ) {
    const project = withBody(body.replace("```sh", "```sh\n  npm test\n  ```"));
    assert.deepEqual(await unreadLines(project), [body.split("\n").length], body);
    const { code, message } = await refusal(project.apply("archive", { id: "H1" }));
    assert.equal(code, "NOT_PROVEN");
    assert.match(message, /is not read as the field Check of H1/);
    await project.apply("archive", { id: "H1", unverified: "no time" });
    assert.equal((await project.call("status")).unverified, 1);
  }
});

Deno.test("a table's header is warned of if it names a field", async () => {
  for (
    const body of [
      "| Size | Check |\n| - | - |\n| S | tests |",
      "| Check |\n| - |\n| lint |\n| tests |",
      "| Check | tests |\n| - | - |",
      "| Check | tests |\n| - | - |\n| Due | soon |",
      "| Size | Assignee |\n| - | - |\n| S | ada |",
    ]
  ) assert.deepEqual(await unreadLines(withBody(`\n${body}`, "\r\n")), [2], body);
});

Deno.test("every other tracking field in another shape is warned of", async () => {
  for (
    const body of [
      "- Status: doing",
      "Assignee: ada",
      "- **Deadline:** 2026-03-01",
      "- **Tag:** api",
      "- **Blocked by:** H2",
      "- **Depends on:** the login work",
      "- **Depends on:** H2\n  - H3",
      "  - Parent: H2",
      "| Due | 2026-03-01 |",
      "- **Size:** S **Assignee:** ada",
      "\n## Notes\n\n- **Due:** 2026-03-01",
    ]
  ) assert.deepEqual(await unreadLines(withBody(body)), [body.split("\n").length], body);
});

Deno.test("prose, code and empty fields draw no warning", async () => {
  for (
    const body of [
      "- Check: does the export still work?",
      "- **Check** the logs first",
      "- **Check** - the logs first",
      "Check\nthat it works",
      "- Status: 404 for every request",
      "- **Dependencies:** lodash and react",
      "- **Depends on:** none",
      "- **Check:**\n- **Due:**",
      "- **Status:** doing\n  - waiting",
      "| Part | Status |\n| - | - |\n| api | done |\n| web | doing |",
      "| Check | Result |\n| - | - |\n| That a loan can be renewed twice | fine |",
      "- **Note:** tried it (check: fine)",
      "It is slow. Check: is it cached",
      "- **Check:**\n- [ ] loans renew\n- **Status (March):** doing",
      "Write `- **Check:** tests` or `a | b` (status: done)",
      "```\n| Check | tests |\n```",
      "```yaml\ncheck: tests\n```",
      "<!--\n- Check: tests\n-->",
    ]
  ) {
    const project = withBody(body);
    assert.deepEqual(await unreadLines(project), [], body);
    assert.ok((await project.apply("archive", { id: "H1" })).applied);
  }
});

Deno.test("a line of a note that looks like a field is only what somebody said", async () => {
  const project = withBody("- **Tags:** ui");
  await project.apply("note", {
    id: "H1",
    text: "So far (check: lint):\n- **Status:** blocked\nChecks: tests",
  });
  assert.deepEqual(await unreadLines(project), []);
  await project.apply("done", { id: "H1" });
});
