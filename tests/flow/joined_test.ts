import assert from "node:assert/strict";
import { Project } from "../support/project.ts";
import { fieldsOf, STATE } from "./support.ts";

/** The demo project, with the spec of step 3.1 handed to the engineer. */
async function started(project = Project.copy()) {
  await project.call("flow init", { phase: "3", agents: 2 });
  for (const verb of ["submit-plan", "approve-plan", "spec-ready"]) {
    await project.call(`flow ${verb}`);
  }
  return project;
}

function icons(project) {
  return [...project.read("PROGRESS.md").matchAll(/^\| 3\.\d .*\| (\S+) \|/gm)]
    .map((match) => match[1]).join("");
}

Deno.test("a step follows the flow, and one undo takes back both files", async () => {
  const project = await started();
  assert.equal(icons(project), "🔄⬜⬜");
  const before = project.snapshot();
  await project.call("flow block", { message: "why" });
  assert.equal(icons(project), "⛔⬜⬜");
  await project.apply("undo");
  assert.deepEqual(project.snapshot(), before);

  project.replace(STATE, "\nreview_round: 0", "\nreview_round: 3");
  await project.call("flow submit");
  await project.call("flow request-changes", { message: "again" });
  assert.equal(icons(project), "⛔⬜⬜");
  assert.equal((await project.call("flow unblock", { resetRounds: true })).reviewRound, 0);
  assert.equal(icons(project), "🔄⬜⬜");
});

Deno.test("submit --check and advance obey the proof", async () => {
  const project = await started();
  const step = { name: "tests", run: "git --version", output: "text" };
  project.write(".stepwell/pipeline.yaml", JSON.stringify({ version: 1, steps: [step] }));
  await project.apply("update", { id: "H5", check: "tests" });
  await assert.rejects(project.call("flow submit", { check: "tests" }), { code: "NOT_PROVEN" });
  const { action } = await project.call("flow submit", { check: "tests", verify: true });
  assert.match(action, /check=\[passed: .* \(tests in run/);

  await project.call("flow approve");
  project.write("changed.txt", "");
  const before = project.snapshot();
  await assert.rejects(project.call("flow advance", { allowDirty: true }), { code: "NOT_PROVEN" });
  assert.deepEqual(project.snapshot(), before);
  const advanced = await project.call("flow advance", { allowDirty: true, unverified: "offline" });
  assert.match(advanced.action, /check=\[H5: unverified: offline\]/);
  assert.equal(icons(project), "✅🔄⬜");
});

Deno.test("with a broken plan only block goes ahead", async () => {
  const project = await started();
  project.replace("PROGRESS.md", "## Progress", "<<<<<<< a\n=======\n>>>>>>> b\n## Progress");
  assert.match((await project.call("flow block", { message: "help" })).warnings[0], /conflict/);
  await assert.rejects(project.call("flow unblock"), { code: "CONFLICT_MARKER" });
  assert.equal(fieldsOf(project).process_status, "BLOCKED");
});

Deno.test("status shows a running flow, and survives a broken one", async () => {
  const project = Project.copy();
  assert.equal((await project.call("status")).flow, undefined);
  await started(project);
  assert.match((await project.cli("status")).stdout, /Flow +engineer's turn at SPEC_READY/);
  project.write(STATE, "broken");
  assert.match((await project.call("status")).flow.error, /no front matter/);
});
