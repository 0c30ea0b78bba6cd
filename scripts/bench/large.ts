/** What `stepwell work` costs with 50,000 files, and with 50,000 items. It needs GNU time. */
import { cpSync } from "node:fs";
import { join } from "pathe";
import { createWorkProject } from "../support/work_project.ts";
import type { Bench, Figure, Suite } from "./harness.ts";
import { generateProject } from "./projects.ts";

const FILES = 50_000;
const PLAN_ITEMS = 50_000;
const WARM_UPS = 2;
const ITEMS = 6;

/** It and its test take next to no time, so the rest is the runner's and its git commands'. */
const AGENT = `echo right > "part-$STEPWELL_ITEM"
echo "grep -q right part-$STEPWELL_ITEM" > "tests/$STEPWELL_ITEM.sh"`;

const CHECK = 'for test in tests/*.sh; do sh "$test" || exit 1; done';

export const suite: Suite = async (bench) => [await manyFiles(bench), ...await manyItems(bench)];

async function manyFiles(bench: Bench): Promise<Figure> {
  const [root, report] = [join(bench.scratch, "large"), join(bench.scratch, "large-time.txt")];
  const sources = Array.from({ length: FILES }, (_, index) => [
    `src/module-${index % 50}/part-${index % 1000}/file-${index}.js`,
    `export const value = ${index};\n`.repeat(10),
  ]);
  await createWorkProject(root, {
    check: CHECK,
    files: { ...Object.fromEntries(sources), "tests/first.sh": "true\n" },
    items: Array.from({ length: WARM_UPS + ITEMS }, (_, at) => ({ title: `Write part ${at + 1}` })),
  });
  const work = [...workIn(root, bench), "--apply"];
  bench.run([...work, "--max-items", String(WARM_UPS)], root);
  bench.run(["time", "--format=%U %S", `--output=${report}`, ...work], root);

  const landed = bench.run(["git", "log", "--format=%s"], root).match(/^\w+\d: /gm)?.length;
  if (landed !== WARM_UPS + ITEMS) throw new Error(`${landed ?? 0} items landed`);
  const [user, system] = Deno.readTextFileSync(report).split(" ").map(Number) as [number, number];
  return {
    name: "one proven item in 50,000 files, with warm folders",
    value: (user + system) / ITEMS,
    unit: "CPU seconds",
    atMost: 3,
    note: `${(user + system).toFixed(1)} s for ${ITEMS} items`,
  };
}

async function manyItems(bench: Bench): Promise<Figure[]> {
  const [root, report] = [join(bench.scratch, "long"), join(bench.scratch, "long-time.txt")];
  await createWorkProject(root, { check: CHECK, files: { "tests/first.sh": "true\n" }, items: [] });
  cpSync(generateProject(bench.scratch, { open: PLAN_ITEMS, archived: 0 }), root, {
    recursive: true,
  });
  Deno.writeTextFileSync(join(root, ".stepwell/pipeline.yaml"), "required: [tests]\n", {
    append: true,
  });
  bench.run(["git", "commit", "--quiet", "--all", "--message=Plan much more"], root);
  const work = workIn(root, bench);
  const preview = bench.run(work, root);
  const twoItems = [...work, "--max-items", "2", "--jobs", "2", "--apply"];
  const said = bench.run(["time", "--format=%M", `--output=${report}`, ...twoItems], root);
  if (!said.includes("2 landed")) throw new Error(said);
  return [{
    name: "peak memory with a plan of 50,000 items",
    value: Number(Deno.readTextFileSync(report)) / 1024,
    unit: "MB",
    atMost: 400,
  }, { name: "the size of its preview", value: preview.length / 1024, unit: "KB", atMost: 25 }];
}

function workIn(root: string, { bundled }: Bench): string[] {
  const env = ["WORKTREES", "WORKSPACES"].map((kind) => `STEPWELL_${kind}=${root}-${kind}`);
  return ["env", ...env, ...bundled, "work", "--command", AGENT];
}
