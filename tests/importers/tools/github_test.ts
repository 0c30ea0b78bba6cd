import assert from "node:assert/strict";
import { Project, STEPWELL, TEST_ENV } from "../../support/project.ts";
import { moveIn, readyTitles, refuses } from "../sources.ts";

const url = (number, repository = "pots/kiln") =>
  `https://github.com/${repository}/issues/${number}`;
const issue = (number, more) => ({
  number,
  title: `Issue ${number}`,
  url: url(number),
  state: "OPEN",
  stateReason: "",
  body: "",
  labels: [],
  assignees: [],
  comments: [],
  milestone: null,
  closedAt: null,
  ...more,
});
const nodes = (...all) => ({ nodes: all, totalCount: all.length });
const importing = (project, ...issues) => moveIn(project, JSON.stringify(issues));

Deno.test("GitHub issues keep their labels, people, milestone, state and comments", async () => {
  const project = Project.fresh();
  const { item, states } = await importing(
    project,
    issue(3, { state: "CLOSED", stateReason: "NOT_PLANNED", closedAt: "2026-02-01T10:00:00Z" }),
    issue(2, { state: "CLOSED", stateReason: "COMPLETED", closedAt: "2026-02-03T11:30:00Z" }),
    issue(1, {
      body: "It cracks.\r\n\r\n- [ ] No crack at 1200",
      createdAt: "2026-01-01T00:00:00Z",
      labels: [{ name: "bug", color: "d73a4a", description: "Broken" }, { name: "priority: high" }],
      assignees: [{ login: "mara", name: "Mara" }, { login: "jonas" }],
      milestone: { number: 1, title: "Spring", description: "", dueOn: "2027-04-01T00:00:00Z" },
      comments: [{
        author: { login: "jonas" },
        body: "Too fast?",
        createdAt: "2026-01-02T08:15:00Z",
      }],
    }),
  );
  assert.deepEqual(states, { "#1": "todo", "#2": "done", "#3": "dropped" });
  const { tags, priority, assignee, notes, criteria, text, id } = item("#1");
  assert.deepEqual([tags, priority, assignee], [["bug", "priority: high"], "🟠", "mara"]);
  assert.deepEqual(notes.map(({ at, author, text }) => [at, author, text]), [
    ["2026-01-02T08:15Z", "jonas", "Too fast?"],
  ]);
  assert.equal(criteria[0].text, "No crack at 1200");
  assert.match(text, /It cracks\.[^]*pots\/kiln\/issues\/1[^]*Milestone:\*\* Spring[^]*Created/);
  assert.equal(item("#2").value("finished"), "2026-02-03 11:30 UTC");
  assert.equal((await project.call("tag list")).tags[0].color, "#d73a4a");
  assert.deepEqual((await project.call("view list")).views[0].nodes, [{ id }]);
});

Deno.test("a GitHub issue waits for its open blockers, wherever they are", async () => {
  const project = Project.fresh();
  const other = (number, state, repository) => ({ number, state, url: url(number, repository) });
  await importing(project, issue(1));
  const { item, parentOf } = await importing(
    project,
    issue(2, { blockedBy: nodes(other(1, "OPEN")) }),
    issue(3, { blockedBy: nodes(other(90, "CLOSED")) }),
    issue(4, { blockedBy: nodes(other(1, "OPEN", "pots/van")) }),
    issue(5, { subIssues: nodes(other(6, "OPEN")), parent: null }),
    issue(6),
    issue(7, { labels: [{ name: "status: blocked" }] }),
  );
  assert.deepEqual([item("#2").dependsOn, parentOf("#6")], [["M1"], "#5"]);
  assert.deepEqual(await readyTitles(project), ["Issue 1", "Issue 3", "Issue 6"]);
});

Deno.test("import says which of gh's fields it lacks, and when the list may be cut", async () => {
  const few = Array.from({ length: 30 }, (_, index) => ({ number: index + 1, title: "A" }));
  const { report } = await importing(Project.fresh(), ...few);
  assert.match(report, /without state, .* all count as open[^]*--limit/);
  const content = '[{"number": 1}]';
  await refuses(Project.of(), { content }, { message: /has no title/, hint: /gh issue list/ });
  assert.deepEqual((await Project.fresh().call("import", { content: "[]" })).items, []);
});

Deno.test("import reads gh's output from stdin", async () => {
  const project = Project.of();
  const child = new Deno.Command(Deno.execPath(), {
    args: [...STEPWELL, "import", "-", "--apply"],
    cwd: project.root,
    env: TEST_ENV,
    stdin: "piped",
    stdout: "null",
  }).spawn();
  await new Response(JSON.stringify([issue(1)])).body.pipeTo(child.stdin);
  assert.equal((await child.status).code, 0);
  assert.match(project.read("BACKLOG.md"), /Imported from:\*\* github #1 \(pots\/kiln\)/);
});

Deno.test("an issue's headings stay headings, and a deleted account is ghost", async () => {
  const { item } = await importing(
    Project.fresh(),
    issue(1, {
      body: "### What happened\r\n\r\n```sh\r\n# fire\r\n```\r\n\r\n## Steps\r\n\r\nHeat it.",
      author: { is_bot: true, login: "app/" },
      comments: [{ author: { login: "" }, body: "Same here", createdAt: "2026-01-02T08:15:00Z" }],
    }),
  );
  assert.match(item("#1").text, /\n#### What happened\n\n```sh\n# fire\n```\n\n#### Steps\n/);
  assert.match(item("#1").text, /Author:\*\* ghost/);
  assert.equal(item("#1").notes[0].author, "ghost");
});

Deno.test("a state that is guessed from a label, or for want of a reason, has a note", async () => {
  const { report } = await importing(
    Project.fresh(),
    issue(1, { labels: [{ name: "wontfix" }] }),
    issue(2, { state: "CLOSED", stateReason: undefined }),
  );
  assert.match(report, /without stateReason[^]*#1 is blocked: it is open, but marked "wontfix"/);
});
