/** What an item costs `stepwell work` in a repository of 50,000 files. It needs GNU time. */
import { join } from "pathe";
import { createWorkProject } from "../support/work_project.ts";
import type { Suite } from "./harness.ts";

const FILES = 50_000;
const WARM_UPS = 2;
const ITEMS = 6;

/** It and its test take next to no time, so the rest is the runner's and its git commands'. */
const AGENT = `echo right > "part-$STEPWELL_ITEM"
echo "grep -q right part-$STEPWELL_ITEM" > "tests/$STEPWELL_ITEM.sh"`;

export const suite: Suite = async (bench) => {
  const [root, report] = [join(bench.scratch, "large"), join(bench.scratch, "large-time.txt")];
  const sources = Array.from({ length: FILES }, (_, index) => [
    `src/module-${index % 50}/part-${index % 1000}/file-${index}.js`,
    `export const value = ${index};\n`.repeat(10),
  ]);
  await createWorkProject(root, {
    check: 'for test in tests/*.sh; do sh "$test" || exit 1; done',
    files: { ...Object.fromEntries(sources), "tests/first.sh": "true\n" },
    items: Array.from({ length: WARM_UPS + ITEMS }, (_, at) => ({ title: `Write part ${at + 1}` })),
  });
  const env = ["WORKTREES", "WORKSPACES"].map((kind) => `STEPWELL_${kind}=${root}-${kind}`);
  const work = ["env", ...env, ...bench.bundled, "work", "--command", AGENT, "--apply"];
  bench.run([...work, "--max-items", String(WARM_UPS)], root);
  bench.run(["time", "--format=%U %S", `--output=${report}`, ...work], root);

  const landed = bench.run(["git", "log", "--format=%s"], root).match(/^\w+\d: /gm)?.length;
  if (landed !== WARM_UPS + ITEMS) throw new Error(`${landed ?? 0} items landed`);
  const [user, system] = Deno.readTextFileSync(report).split(" ").map(Number) as [number, number];
  return [{
    name: "one proven item in 50,000 files, with warm folders",
    value: (user + system) / ITEMS,
    unit: "CPU seconds",
    atMost: 3,
    note: `${(user + system).toFixed(1)} s for ${ITEMS} items`,
  }];
};
