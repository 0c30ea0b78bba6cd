import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { Project, run, STEPWELL } from "../support/project.ts";
import { fieldsOf, flowAt, REVIEW } from "./support.ts";

const script = (name, arg) => ["run", "-A", "--quiet", path.join(import.meta.dirname, name), arg];

Deno.test("of two processes with rival verdicts exactly one wins, 100 times", async () => {
  const racers = ["approve", "request-changes"].map((verb) =>
    spawn(Deno.execPath(), script("racer.ts", verb), { stdio: ["pipe", "pipe", "inherit"] })
  );
  try {
    for (let race = 0; race < 100; race++) {
      const project = flowAt(REVIEW);
      const results = await Promise.all(racers.map(async ({ stdin, stdout }) => {
        stdin.write(`${project.root}\n`);
        return `${await once(stdout, "data")}`.trim();
      }));
      assert.deepEqual(results.toSorted(), ["FLOW_REFUSED", "won"]);
      const { step, seq } = fieldsOf(project);
      assert.deepEqual([step, seq], [results[0] === "won" ? "APPROVED" : "CHANGES_REQUESTED", "1"]);
    }
  } finally {
    await Promise.all(racers.map((racer) => racer.stdin.end() && once(racer, "close")));
  }
});

Deno.test("20 parallel verbs lose no seq and no log line", async () => {
  const project = flowAt();
  const numbers = Array.from({ length: 20 }, (_, index) => index + 1);
  const place = { cwd: project.root, env: { STEPWELL_LOCK_TIMEOUT: "600" } };
  const block = (n) => run(Deno.execPath(), [...STEPWELL, "flow", "block", `reason ${n}`], place);
  await Promise.all(numbers.map(block));
  const { entries } = await project.call("flow log");
  assert.deepEqual(entries.map(({ seq }) => seq), numbers);
  assert.equal(new Set(entries.map(({ action }) => action)).size, 20);
  assert.equal(fieldsOf(project).seq, "20");
});

for (const roles of [["pm", "engineer", "architect"], ["pm", "engineer"]]) {
  Deno.test(`${roles.length} processes take a phase from init to DONE`, async () => {
    const project = await Project.copy().commit();
    await project.git("switch", "--quiet", "-c", "work");
    await project.cli("flow", "init", "--phase", "Phase 3", "--agents", `${roles.length}`);
    const ends = await Promise.all(
      roles.map((role) => run(Deno.execPath(), script("agent.ts", role), { cwd: project.root })),
    );
    assert.deepEqual(ends, roles.map(() => ({ code: 0, stdout: "", stderr: "" })));
    const { process_status, seq } = fieldsOf(project);
    assert.deepEqual([process_status, seq], ["DONE", roles.length === 3 ? "24" : "18"]);
    assert.match(project.read("docs/archive/PROGRESS_ARCHIVE.md"), /### Phase 3/);
    assert.doesNotMatch(project.read("PROGRESS.md"), /### Phase 3/);
    assert.equal((await project.cli("validate")).code, 0);
  });
}
