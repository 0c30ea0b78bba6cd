import { join } from "pathe";
import type { Bench, Figure, Suite, Timed } from "./harness.ts";

/** The lines of task number `index`. A third of the tasks are finished. */
const LISTS: Record<string, (index: number, box: string) => string> = {
  "checklist": (index, box) =>
    (index % 50 === 0 ? `\n## Area ${index / 50}\n\n` : "") +
    `${index % 5 === 0 ? "" : "  "}- ${box} Rework part ${index} of the checkout #area`,
  "spec-kit": (index, box) =>
    (index % 50 === 0
      ? `\n## Phase ${index / 50}: Story (Priority: P${index / 50 % 3 + 1})\n\n`
      : "") +
    `- ${box} T${index} ${
      index % 5 === 0 ? "" : "[P] "
    }Rework src/part_${index}.ts\n  - With tests`,
};

/** How the time of an import grows with the length of the list. */
export const suite: Suite = async (bench) => {
  const figures: Figure[] = [];
  for (const format of Object.keys(LISTS)) {
    const { short, long } = await bench.time({
      short: importOf(bench, format, 1000),
      long: importOf(bench, format, 10_000),
    }, Math.min(bench.runs, 5));
    figures.push({
      name: `import of ${format}, growth from 1,000 tasks to 10,000`,
      value: long / short,
      unit: "×",
      atMost: 12,
      note: `${long.toFixed(0)} ms / ${short.toFixed(0)} ms`,
    });
  }
  return figures;
};

/** Each run starts a new plan. */
function importOf(bench: Bench, format: string, tasks: number): Timed {
  const file = join(bench.scratch, `${format}-${tasks}.md`);
  const lines = Array.from(
    { length: tasks },
    (_, index) => LISTS[format]!(index, index % 3 === 0 ? "[x]" : "[ ]"),
  );
  Deno.writeTextFileSync(file, `${lines.join("\n")}\n`);
  const cwd = Deno.makeTempDirSync({ dir: bench.scratch });
  const prepare = () => {
    for (const { name } of Deno.readDirSync(cwd)) {
      Deno.removeSync(join(cwd, name), { recursive: true });
    }
  };
  return { command: [...bench.bundled, "import", file, "--apply"], cwd, prepare };
}
