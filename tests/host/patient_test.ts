import assert from "node:assert/strict";
import { patient } from "../../src/host/host.ts";

/** Renames through these failures, and gives how long it paused and what it threw. */
function renameThrough(codes) {
  const outcome = { pausedMs: 0 };
  const rename = (...paths) => {
    if (codes.length > 0) throw Object.assign(new Error("blocked"), { code: codes.shift() });
    outcome.renamed = paths;
  };
  try {
    patient(rename, (ms) => outcome.pausedMs += ms)("draft", "plan");
  } catch ({ code }) {
    outcome.code = code;
  }
  return outcome;
}

Deno.test("a blocked rename is tried again for a while, and another failure is not", () => {
  const renamed = ["draft", "plan"];
  assert.deepEqual(renameThrough([]), { pausedMs: 0, renamed });
  assert.deepEqual(renameThrough(["EPERM", "EBUSY", "EACCES"]), { pausedMs: 70, renamed });
  assert.deepEqual(renameThrough(Array(99).fill("EPERM")), { pausedMs: 2000, code: "EPERM" });
  assert.deepEqual(renameThrough(["ENOENT"]), { pausedMs: 0, code: "ENOENT" });
});
