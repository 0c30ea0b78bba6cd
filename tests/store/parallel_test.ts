import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { bundled, hasNode } from "../host/on_node.ts";
import { connect } from "../support/mcp.ts";
import { Project, run } from "../support/project.ts";
import { demoPlan, seenByReader, statesThrough, victim } from "./after_crash.ts";
import { intercept, READING } from "./faults.ts";
import { WRITES } from "./scenarios.ts";

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const linesOfH5 = async (project) =>
  (await project.call("backlog_show", { id: "H5" })).item.text.match(/^- \w+ \d+$/gm);

Deno.test("50 parallel adds over CLI and MCP give 50 items and 50 IDs", async () => {
  const project = Project.fresh();
  await using one = await connect({ cwd: project.root });
  await using other = await connect({ cwd: project.root });
  const viaCli = times(
    25,
    (n) => project.json("add", "--title", `cli ${n}`, "--priority", "high", "-y"),
  );
  // Each call starts as a command ends, so that the two kinds meet at the lock.
  const viaMcp = viaCli.map(async (_, n) => {
    await Promise.race(viaCli.slice(n));
    const input = { title: `mcp ${n}`, priority: "high", dryRun: false };
    return await (n % 2 ? one : other).call("backlog_add", input);
  });
  const ids = (await Promise.all([...viaCli, ...viaMcp])).map(({ id }) => id);
  const titles = [...times(25, (n) => `cli ${n}`), ...times(25, (n) => `mcp ${n}`)];
  const { items } = await project.call("backlog");
  assert.deepEqual([items.length, new Set(ids).size], [50, 50]);
  assert.deepEqual(ids.map((id) => items.find((item) => item.id === id).title), titles);
  assert.equal((await project.call("validate")).ok, true);
});

Deno.test("20 parallel appends to one item are all kept", async () => {
  const project = demoPlan();
  const lines = times(20, (n) => `- note ${n}`);
  await Promise.all(lines.map((line) => project.json("update", "H5", `--append=${line}`, "-y")));
  assert.deepEqual((await linesOfH5(project)).sort(), lines.sort());
});

Deno.test("writers on Deno and on Node share the lock", { ignore: !hasNode }, async () => {
  const project = demoPlan();
  const script = await bundled("tests/store/appender.ts");
  const runs = await Promise.all(
    times(
      4,
      (n) =>
        n % 2
          ? run("node", [script, project.root, `node${n}`, "20"])
          : run(Deno.execPath(), ["run", "-A", script, project.root, `deno${n}`, "20"]),
    ),
  );
  assert.deepEqual(runs.map(({ code, stderr }) => code && stderr), [0, 0, 0, 0]);
  assert.equal(new Set(await linesOfH5(project)).size, 80);
});

Deno.test("a reader beside a busy writer never sees half a change", async () => {
  const states = await statesThrough(Object.keys(WRITES));
  const project = demoPlan();
  const writer = victim(project.root);
  const output = writer.output();
  let hasEnded = false;
  writer.status.then(() => hasEnded = true);
  try {
    // A slow reader gives whole writes the time to pass between two of its files.
    const sleeper = new Int32Array(new SharedArrayBuffer(4));
    using _ = intercept(READING.slice(0, 1), () => Atomics.wait(sleeper, 0, 0, Math.random() * 4));
    for (let [changes, last] = [0, 0]; changes < 40;) {
      const seen = await seenByReader(project);
      const state = states.findIndex((state) => isDeepStrictEqual(state, seen));
      assert.notEqual(state, -1);
      if (state !== last) changes++;
      last = state;
      await new Promise((resolve) => setTimeout(resolve));
      assert.equal(hasEnded, false);
    }
  } finally {
    if (!hasEnded) writer.kill("SIGKILL");
    await output;
  }
});
