import { join } from "pathe";
import { BACKLOG, PLAN_FILES } from "../../src/plan/format/paths.ts";
import type { Bench, Figure, Suite, Timed } from "./harness.ts";
import { generatedItem } from "./projects.ts";

const SIZE = { open: 1000, archived: 1000, links: 3000 };
const CLAIM = ["claim", "--assignee", "agent-1", "--apply"];
const CHAIN_COMMANDS = { ready: ["ready"], claim: CLAIM, graph: ["graph", "--json"] };

/** Ready work, claims, search and batches on a large plan, and the graph on a long chain. */
export const suite: Suite = async (bench) => {
  const root = bench.project(SIZE);
  const timed = timerIn(bench, root);
  return [
    ...await bench.inBareStarts({ ready: timed("ready") }, 3.9),
    ...await bench.inBareStarts({ claim: timed(...CLAIM) }, 5.5),
    ...await bench.inBareStarts({
      "search, rare words": timed("search", "part", "1234"),
      "search, common words with a typo": timed("search", "webhok", "checkout"),
    }, 4),
    ...await loopFigures(bench, root),
    await batchFigure(bench, root),
    ...await chainFigures(bench),
  ];
};

/** Each run starts from the same backlog. */
function timerIn(bench: Bench, cwd: string): (...args: string[]) => Timed {
  const text = Deno.readTextFileSync(join(cwd, BACKLOG));
  const prepare = () => Deno.writeTextFileSync(join(cwd, BACKLOG), text);
  return (...args) => ({ command: [...bench.bundled, ...args], cwd, prepare });
}

/** `start` and `done` against the two writes that each builds on. Git gives them their actor. */
async function loopFigures(bench: Bench, cwd: string): Promise<Figure[]> {
  const texts = PLAN_FILES.map((path) =>
    [join(cwd, path), Deno.readTextFileSync(join(cwd, path))] as const
  );
  const prepare = () => texts.forEach(([path, text]) => Deno.writeTextFileSync(path, text));
  const timed = (...args: string[]) => ({ command: [...bench.bundled, ...args], cwd, prepare });
  const { id } = generatedItem(1);
  const times = await bench.time({
    claim: timed(...CLAIM),
    start: timed("start", "--apply"),
    archive: timed("archive", id, "--apply"),
    done: timed("done", id, "--tick", "all", "--apply"),
  });
  prepare();
  return ([["start", "claim"], ["done", "archive"]] as const).map(([verb, base]) => ({
    name: verb,
    value: times[verb] / times[base],
    unit: `× ${base}`,
    atMost: 1.3,
    note: `${times[verb].toFixed(0)} ms / ${times[base].toFixed(0)} ms`,
  }));
}

async function batchFigure(bench: Bench, root: string): Promise<Figure> {
  const file = join(bench.scratch, "adds.json");
  const adds = Array.from({ length: 1000 }, (_, index) => {
    const { title, priority, body } = generatedItem(index + 1);
    return { op: "add", title, priority, text: body };
  });
  Deno.writeTextFileSync(file, JSON.stringify(adds));
  const timed = timerIn(bench, root);
  const { one, many } = await bench.time({
    one: timed("add", "--title", "A new item", "--priority", "high", "--apply"),
    many: timed("batch", "--file", file, "--apply"),
  });
  const note = `${many.toFixed(0)} ms / ${one.toFixed(0)} ms`;
  return { name: "batch of 1,000 adds", value: many / one, unit: "× one add", atMost: 5, note };
}

async function chainFigures(bench: Bench): Promise<Figure[]> {
  const short = timerIn(bench, chainProject(bench, 1000));
  const long = timerIn(bench, chainProject(bench, 10_000));
  const figures: Figure[] = [];
  for (const [name, args] of Object.entries(CHAIN_COMMANDS)) {
    const times = await bench.time({
      bare: { command: bench.bare },
      short: short(...args),
      long: long(...args),
    });
    const [before, after] = [times.short - times.bare, times.long - times.bare];
    figures.push({
      name: `${name}, growth from a chain of 1,000 links to 10,000`,
      value: after / before,
      unit: "×",
      atMost: 12,
      note: `${after.toFixed(0)} ms / ${before.toFixed(0)} ms beyond start-up`,
    });
  }
  return figures;
}

/** A project in which each item waits for the one before it. */
function chainProject(bench: Bench, links: number): string {
  const root = bench.project({ open: links + 1, archived: 0 });
  const path = join(root, BACKLOG);
  const chained = Deno.readTextFileSync(path).replace(
    /^### \[ \] [A-Z](\d+) .*$/gm,
    (heading, number) =>
      number === "1" ? heading : `${heading}\n- **Depends on:** ${generatedItem(number - 1).id}`,
  );
  Deno.writeTextFileSync(path, chained);
  return root;
}
