import assert from "node:assert/strict";
import * as fc from "fast-check";
import { isActive } from "../../src/runner/state/job.ts";
import { advance, decide, DONE, ended, failed, reopen } from "../../src/runner/state/machine.ts";

const proven = (...steps) => ({
  type: "proven",
  evidence: { tree: "t", steps, citation: steps.length > 0 ? { verdict: "proven" } : undefined },
  isEnough: true,
});
const TOO_LOW = { type: "proven", evidence: { citation: { verdict: "passed" } }, isEnough: false };
const ANYWHERE = [ended("paused"), ended("withdrawn")];
const IN_WORKTREE = [...ANYWHERE, { type: "lostWorktree" }, failed("check", "why")];
/** What each stage can report. */
const OUTCOMES = {
  claim: [DONE, DONE, ...ANYWHERE],
  prepare: [DONE, DONE, DONE, ...ANYWHERE],
  agent: [DONE, DONE, DONE, DONE, ...IN_WORKTREE],
  check: [proven("tests"), proven("tests"), proven(), TOO_LOW, ended("parked"), ...IN_WORKTREE],
  review: [DONE, DONE, ended("parked"), ...IN_WORKTREE],
  land: [ended("waiting"), ended("proposed"), ...IN_WORKTREE],
  close: [DONE],
};

Deno.test("only work that is proven and reviewed as asked, or approved, reaches the landing", async () => {
  const choices = fc.array(fc.nat(), { minLength: 80, maxLength: 80 });
  let landings = 0;
  await fc.assert(
    fc.property(fc.constantFrom(undefined, "human", "agent"), choices, (review, picks) => {
      let job = { stage: "claim", resumeAt: "agent", attempt: 1 };
      // What has been said of the agent's latest work.
      let said = new Set();
      let wasRejected = false;
      for (const pick of picks) {
        if (job.stage === "agent") said = new Set();
        if (isActive(job)) {
          const outcome = OUTCOMES[job.stage][pick % OUTCOMES[job.stage].length];
          if (outcome.isEnough && outcome.evidence.steps.length > 0) said.add("proven");
          if (job.stage === "review" && outcome === DONE) said.add("agent");
          job = advance(job, outcome, { attempts: 3, review });
        } else if (["parked", "proposed"].includes(job.stage) && pick % 3 > 0) {
          if (pick % 3 === 1) said.add("approved");
          else said.clear();
          wasRejected ||= pick % 3 === 2;
          job = decide(
            job,
            pick % 3 === 1 ? { type: "approved" } : { type: "rejected", reason: "no" },
          );
        } else job = reopen(job);

        assert.ok(job.attempt >= 1 && job.attempt <= 3);
        if (job.stage !== "land") continue;
        landings++;
        assert.ok(!wasRejected || said.has("approved"));
        assert.ok(said.has("approved") || (said.has("proven") && (!review || said.has(review))));
      }
    }),
    { seed: 15, numRuns: 300 },
  );
  assert.ok(landings > 100);
});
