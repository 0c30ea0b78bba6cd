import assert from "node:assert/strict";
import { gateFailures, isGreenGate } from "../../src/flow/gate.ts";
import { decide, legalMoves } from "../../src/flow/machine.ts";
import { readState, ROLES, STATUSES, STEPS } from "../../src/flow/state.ts";
import { VERBS } from "../../src/flow/table.ts";
import { FLOW } from "../../src/operations/catalog/entries.ts";

/** Written out apart from the table: agents, status, turn, step, then what follows. `*` is any. */
const LEGAL = `
submit-plan * PLANNING pm * AWAITING_PLAN_APPROVAL pm *
approve-plan * AWAITING_PLAN_APPROVAL pm * RUNNING pm SPEC_PENDING
submit-spec 3 RUNNING pm SPEC_PENDING|SPEC_CHANGES_REQUESTED RUNNING architect ARCH_REVIEW
approve-spec 3 RUNNING architect ARCH_REVIEW RUNNING pm SPEC_APPROVED
request-spec-changes 3 RUNNING architect ARCH_REVIEW RUNNING pm SPEC_CHANGES_REQUESTED
spec-ready * RUNNING pm SPEC_APPROVED RUNNING engineer SPEC_READY
spec-ready 2 RUNNING pm SPEC_PENDING RUNNING engineer SPEC_READY
submit * RUNNING engineer SPEC_READY|CHANGES_REQUESTED RUNNING pm AWAITING_REVIEW
hand-back 3 RUNNING engineer SPEC_READY|CHANGES_REQUESTED RUNNING pm SPEC_PENDING
approve * RUNNING pm AWAITING_REVIEW RUNNING engineer APPROVED
request-changes * RUNNING pm AWAITING_REVIEW RUNNING engineer CHANGES_REQUESTED
advance * RUNNING engineer APPROVED RUNNING pm SPEC_PENDING
block * PLANNING|AWAITING_PLAN_APPROVAL|RUNNING|BLOCKED * * BLOCKED * *
unblock * BLOCKED * * RUNNING * *`.trim().split("\n").map((line) => line.split(" "));

Deno.test("every pairing of verb, mode, status, turn and step is decided as documented", () => {
  const pairings = [VERBS, ["2", "3", ""], STATUSES, ROLES, STEPS]
    .reduce((all, values) => all.flatMap((start) => values.map((v) => [...start, v])), [[]]);
  assert.equal(pairings.length, 5265);
  for (const pairing of pairings) {
    const [verb, agents, process_status, turn, step] = pairing;
    const fields = { agents, process_status, turn, step, current_milestone: "1" };
    const state = readState(fields);
    const row = LEGAL.find((row) =>
      // Without a mode, the rows of both apply.
      pairing.every((value, at) => !value || row[at] === "*" || row[at].split("|").includes(value))
    );
    const move = () => decide(state, { verb, reason: "why", total: 2 });
    assert.equal(legalMoves(state).some((legal) => legal.verb === verb), !!row, `${pairing}`);
    if (!row) {
      assert.throws(move, { code: "FLOW_REFUSED", exitCode: 1 }, `${pairing}`);
      continue;
    }
    const after = readState({ ...fields, ...move().values });
    const wanted = row.slice(5).map((value, at) => value === "*" ? pairing[at + 2] : value);
    assert.deepEqual([after.status, after.turn, after.step], wanted, `${pairing}`);
  }
});

Deno.test("every verb of the table is a command", () => {
  assert.deepEqual(
    VERBS.filter((v) => !FLOW.some(({ command }) => command === `flow ${v}`)),
    [],
  );
});

Deno.test("the rejection past a cap blocks, and a cap of 0 is none", () => {
  const review = { process_status: "RUNNING", turn: "architect", step: "ARCH_REVIEW" };
  const reject = (spec_review_round, max_spec_review_rounds) =>
    decide(readState({ ...review, spec_review_round, max_spec_review_rounds }), {
      verb: "request-spec-changes",
      reason: "vague",
    });
  assert.equal(reject("2", "3").values.process_status, undefined);
  assert.equal(reject("9", "0").values.process_status, undefined);
  const { values, action } = reject("3", "3");
  assert.equal(values.process_status, "BLOCKED");
  assert.equal(values.blocked_reason, "stall: spec_review_round 4 > max 3 — vague");
  assert.equal(
    action,
    "ARCH_REVIEW→SPEC_CHANGES_REQUESTED (spec round 4) → BLOCKED (stall): vague",
  );
});

Deno.test("block and unblock cannot get around the approval of the plan", () => {
  for (const process_status of ["PLANNING", "AWAITING_PLAN_APPROVAL"]) {
    let fields = { process_status, turn: "pm", step: "SPEC_PENDING" };
    for (const verb of ["block", "block", "unblock"]) {
      fields = { ...fields, ...decide(readState(fields), { verb, reason: "why" }).values };
    }
    assert.equal(fields.process_status, process_status);
  }
});

Deno.test("a gate fails on an exit code or a word, not on a tally", () => {
  for (
    const gate of [
      "",
      "lint=0 test=0",
      "passed=42 failed=0",
      "cov=93 warnings=2 time=4s",
      "0 failed",
      "tests=42 unit_tests=1200 pr=17 duration=12",
      "failed=false ok=true",
    ]
  ) {
    assert.deepEqual(gateFailures(gate), [], gate);
  }
  const failures = "test=1 test=42 test=-9 test:e2e=137 tests=1 tests=127 failed_tests=42 " +
    "lint=FAIL ok=false failed=true";
  for (const failure of [...failures.split(" "), "2 failed"]) {
    assert.deepEqual(gateFailures(`build=0, ${failure}`), [failure]);
    assert.deepEqual(gateFailures(`It gave ${failure}.`), [failure]);
  }
});

Deno.test("a gate is green only if it tells of a success, and of nothing that may be a failure", () => {
  const green = ["lint=0 test=0", "passed=42 failed=0", "test=ok cov=93"];
  const unclear = ["", "tests=42", "lint=0 tests=42", "not run yet", "test=skipped", "passed=0"];
  assert.deepEqual([...green, ...unclear].filter(isGreenGate), green);
});
