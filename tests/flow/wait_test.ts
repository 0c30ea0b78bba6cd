import assert from "node:assert/strict";
import { placeOf } from "../../src/flow/load.ts";
import { waitForTurn } from "../../src/flow/wait.ts";
import { flowAt, STATE, stateText } from "./support.ts";

Deno.test("a wait tells of a broken file again if it was readable in between", async () => {
  const project = flowAt();
  const breakFile = () => project.write(STATE, "no front matter\n");
  let complaints = 0;
  breakFile();
  const { outcome } = await waitForTurn(placeOf(project.path(STATE).replaceAll("\\", "/")), {
    role: "pm",
    interval: 0.1,
    stallAfter: 0.1,
    timeout: 60,
    onUnreadable: () => project.write(STATE, stateText(++complaints > 1 ? { turn: "pm" } : {})),
    onStall: breakFile,
  });
  assert.deepEqual([outcome, complaints], ["turn", 2]);
});
