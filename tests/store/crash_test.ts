import assert from "node:assert/strict";
import { assertRecovers, demoPlan, killAtRandom, statesThrough, victim } from "./after_crash.ts";
import { CHANGING, intercept, READING, systemError } from "./faults.ts";
import { write } from "./scenarios.ts";

/** With a shard in the project, a completion creates a file. */
const SCENARIOS = [
  ["an archive", "archive", {}],
  ["a phase completion", "completion", { "docs/archive/PROGRESS_ARCHIVE.old.md": "# Old\n" }],
];

function demoWith(files) {
  const project = demoPlan();
  for (const [path, text] of Object.entries(files)) project.write(path, text);
  return project;
}

async function countSteps(methods, name, project) {
  let steps = 0;
  using _ = intercept(methods, ({ number }) => steps = number);
  await write(project.root, name);
  return steps;
}

for (const [title, name, files] of SCENARIOS) {
  Deno.test(`a kill at every file-system step of ${title} leaves all of it or none`, async () => {
    const states = await statesThrough([name], demoWith(files));
    const outcomes = [];
    const steps = await countSteps(CHANGING, name, demoWith(files));
    for (let step = 1; step <= steps; step++) {
      const project = demoWith(files);
      assert.equal((await victim(project.root, name, String(step)).output()).success, false);
      outcomes.push(await assertRecovers(project, states, `a kill at step ${step}`));
    }
    assert.match(outcomes.join(""), /^0+1+$/);
  });

  Deno.test(`an error at every file-system step of ${title} is told truly`, async () => {
    const states = await statesThrough([name], demoWith(files));
    const faults = {
      "one failed call": [CHANGING, (step, from) => step.number === from],
      "a full disk": [CHANGING, (step, from) => step.number >= from && step.name !== "remove"],
      "one failed read": [READING, (step, from) => step.number === from],
    };
    for (const [fault, [methods, fails]] of Object.entries(faults)) {
      const steps = await countSteps(methods, name, demoWith(files));
      for (let from = 1; from <= steps; from++) {
        const project = demoWith(files);
        let error;
        {
          using _ = intercept(methods, (step) => {
            if (fails(step, from)) throw systemError(methods === READING ? "EIO" : "ENOSPC");
          });
          await write(project.root, name).catch((thrown) => error = thrown);
        }
        const label = `${fault} at step ${from} (${error?.message})`;
        const isMade = await assertRecovers(project, states, label) === 1;
        if (error) assert.match(error.message, /injected/, label);
        assert.equal(isMade, !error || error.code === "WRITE_UNFINISHED", label);
      }
    }
  });
}

Deno.test("real kills at random moments lose no acknowledged write", async () => {
  await killAtRandom(10);
});
