import assert from "node:assert/strict";
import { readAgents } from "../../src/agents/driving/agent.ts";
import { Outages } from "../../src/runner/state/outages.ts";

const [CLAUDE] = readAgents("claude");

/** The pauses in seconds, if every try fails like this, until the agent is given up. */
function pausesAfter(kind) {
  const outages = new Outages({ backoff: 2, outageTimeout: 8 * 3600 });
  const pauses = [];
  for (let now = 0;;) {
    // Two jobs fail at once.
    for (const _ of [1, 2]) outages.noteFailure(CLAUDE, { kind, cause: "" }, now);
    const { until } = outages.at(CLAUDE, now);
    if (until === Infinity) return pauses;
    pauses.push((until - now) / 1000);
    now = until;
  }
}

Deno.test("an outage is tried at growing intervals for hours, and a missing login once more", () => {
  assert.deepEqual(pausesAfter("outage"), [2, 8, 32, 128, 512, ...Array(32).fill(900)]);
  assert.deepEqual(pausesAfter("login"), [2]);
});

Deno.test("a named reset is awaited however far off, whatever other turns do meanwhile", () => {
  const outages = new Outages({ backoff: 2, outageTimeout: 60 });
  outages.noteFailure(CLAUDE, { kind: "outage", cause: "" }, 0);
  outages.noteFailure(CLAUDE, { kind: "limit", cause: "", resetsAt: new Date(9e7) }, 1);
  outages.noteFailure(CLAUDE, { kind: "outage", cause: "" }, 2);
  outages.noteFinishedTurn(CLAUDE, 3);
  assert.equal(outages.at(CLAUDE, 4).until, 9e7);
  assert.equal(outages.at({ ...CLAUDE, model: "other" }, 4), undefined);
  outages.noteFailure(CLAUDE, { kind: "limit", cause: "", resetsAt: new Date(9e7) }, 9e7);
  assert.equal(outages.at(CLAUDE, 9e7).until, 9e7 + 2000);
});

Deno.test("a list of agents is split only before an agent", () => {
  const read = (list) => readAgents(list)?.map(({ name, command }) => command ?? name);
  assert.deepEqual(read("claude, acp:x --tools a,b,codex"), ["claude", "x --tools a,b", "codex"]);
  for (const list of ["", "clod", "claude,", "claude,clod", "acp:"]) {
    assert.equal(read(list), undefined, list);
  }
});
