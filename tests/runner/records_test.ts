import assert from "node:assert/strict";
import { jobOf, readKeptJob } from "../../src/runner/machines/records.ts";

const JOB = {
  id: "H1",
  title: "One\x1b[2J",
  stage: "paused",
  resumeAt: "land",
  attempt: 1,
  runner: "abcdef",
  actor: "agent-H1-abcdef",
  agent: "agent",
  trunk: "main",
  usage: { inputTokens: 0, outputTokens: 0 },
  startedAt: "2026-01-01T00:00:00.000Z",
  updatedAt: "2026-01-01T00:00:00.000Z",
};
const read = (change) =>
  readKeptJob(JSON.stringify({ version: 1, machine: "far", job: { ...JOB, ...change } }))?.job;

Deno.test("a job from the remote is confined unless it says not, and is proven here again", () => {
  const evidence = { steps: ["tests"], citation: { verdict: "proven", basis: "", runs: [] } };
  const job = jobOf(read({ isApproved: true, evidence }), { machine: "far", branch: "" });
  assert.deepEqual(
    [job.isConfined, job.isApproved, job.evidence, job.resumeAt, job.title],
    [true, undefined, undefined, "check", "One [2J"],
  );
  assert.equal(jobOf(read({ isConfined: true }), { branch: "" }).isConfined, true);
  assert.equal(jobOf(read({ isConfined: false }), { branch: "" }).isConfined, false);
});

Deno.test("a record that could pass for a path or an option counts as none", () => {
  for (const change of [{ id: "../H1" }, { trunk: "--all" }, { stage: "waiting" }]) {
    assert.equal(read(change), undefined);
  }
  assert.equal(readKeptJob("{"), undefined);
});
