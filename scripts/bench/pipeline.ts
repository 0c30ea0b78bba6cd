/** The pipeline's overhead: per unit, per stored run, and per file of a tree to prove. */
import { dirname, join } from "pathe";
import { PIPELINE_FILE, storePath } from "../../src/pipeline/layout.ts";
import { runFolders } from "../../src/pipeline/records/run_folders.ts";
import { RUN_FILE } from "../../src/pipeline/records/runs.ts";
import { type Bench, type Figure, ratio, type Suite, type Timed } from "./harness.ts";

const UNITS = 200;
const STORED_RUNS = 1000;
const FILES = 10_000;
const ITEMS = 1000;
const LARGE_OUTPUT = 60_000_000;
const GIT = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid"];
const JOBS = String(navigator.hardwareConcurrency);
/** Each of these takes a second or so. */
const FAN_OUT_RUNS = 7;

export const suite: Suite = async (bench) => [
  await fanOut(bench, "echo 1", 3.5),
  await fanOut(bench, "perl -Mstrict -Mwarnings -e print+1", 1.7),
  cachedFanOut(bench),
  ...await listing(bench),
  await proof(bench),
  await verification(bench),
  outputMemory(bench, "text", `yes 'a "quoted" line' | head -c ${LARGE_OUTPUT} || true`),
  outputMemory(
    bench,
    "json",
    `echo [; yes '{"a":[1]},' | head -n ${Math.floor(LARGE_OUTPUT / 11)}; echo 1]`,
  ),
  floodMemory(bench, "stdout", "yes"),
  floodMemory(bench, "stderr", "yes >&2"),
];

async function fanOut(bench: Bench, command: string, atMost: number): Promise<Figure> {
  const run = (count: number) =>
    stepwell(bench, fanProject(bench, { run: command }, count), "run", "--jobs", JOBS);
  const { many, one, xargs } = await bench.time({
    many: run(UNITS + 1),
    one: run(1),
    xargs: { command: ["sh", "-c", `seq ${UNITS} | xargs -P ${JOBS} -n 1 sh -c '${command}'`] },
  }, Math.min(bench.runs, FAN_OUT_RUNS));
  return ratio(`${UNITS} units of \`${command}\`, beyond start-up`, [many - one, xargs], {
    unit: "× xargs -P",
    atMost,
  });
}

function cachedFanOut(bench: Bench): Figure {
  const root = fanProject(bench, { run: "printf x >> started; echo 1", inputs: [] }, UNITS);
  const { command } = stepwell(bench, root, "run");
  const started = () => {
    bench.run(command, root);
    return Deno.statSync(join(root, "started")).size;
  };
  const [first, second] = [started(), started()];
  const name = `Processes started by ${UNITS} cached units`;
  return { name, value: second - first, unit: "", atMost: 0, note: `${first} on the first run` };
}

function listing(bench: Bench): Promise<Figure[]> {
  const root = fanProject(bench, { run: "echo 1" }, 3);
  bench.run(stepwell(bench, root, "run").command, root);
  const { folder, timeMs } = runFolders(root, "runs")[0]!;
  const record = JSON.parse(Deno.readTextFileSync(join(folder, RUN_FILE)));
  for (let age = 1; age < STORED_RUNS; age++) {
    const id = (0xa0000000 + age).toString(16);
    const copy = storePath(root, "runs", `${timeMs - age}-${id}`, RUN_FILE);
    write(copy, JSON.stringify({ ...record, id }));
  }
  const name = `\`pipeline list\` with ${STORED_RUNS} runs`;
  return bench.inBareStarts({ [name]: stepwell(bench, root, "list") }, 3);
}

/** The cost of the proof is what an item's Check adds to the preview of its archive. */
async function proof(bench: Bench): Promise<Figure> {
  const root = project(bench, { name: "tests", run: "echo 1" });
  for (let file = 0; file < FILES; file++) {
    write(join(root, `src/part${file % 100}/file${file}.ts`), `export const n = ${file};\n`);
  }
  const cli = (...args: string[]) => bench.run([...bench.bundled, ...args], root);
  cli("init");
  cli("add", "--title", "With a check", "--priority", "high", "--check", "tests", "--apply");
  cli("add", "--title", "Without one", "--priority", "high", "--apply");
  // git reads files that are as new as its index again and again.
  await new Promise((resolve) => setTimeout(resolve, 1100));
  for (const args of [["init"], ["add", "."], ["-c", "gc.auto=0", "commit", "-m", "Start"]]) {
    bench.run([...GIT, ...args], root);
  }
  write(join(root, "src/part0/file0.ts"), "export const edited = true;\n");
  cli("pipeline", "run");
  const { checked, unchecked, status } = await bench.time({
    checked: { command: [...bench.bundled, "archive", "H1"], cwd: root },
    unchecked: { command: [...bench.bundled, "archive", "H2"], cwd: root },
    status: { command: ["git", "status"], cwd: root },
  });
  return ratio(`Checking a proof among ${FILES} files`, [checked - unchecked, status], {
    unit: "× git status",
    atMost: 4.2,
  });
}

/** A branch has finished ten items of a plan. The check's own time is that of its bare command. */
async function verification(bench: Bench): Promise<Figure> {
  const root = bench.project({ open: ITEMS, archived: ITEMS });
  const steps = [{ name: "tests", run: "echo 1" }];
  write(join(root, PIPELINE_FILE), JSON.stringify({ steps, required: ["tests"] }));
  const git = (...args: string[]) => bench.run([...GIT, ...args], root);
  git("init");
  git("add", ".");
  git("commit", "-m", "Start");
  const { items } = JSON.parse(bench.run([...bench.bundled, "backlog", "--json"], root));
  for (const { id } of items.slice(0, 10)) {
    bench.run([...bench.bundled, "archive", id, "--verify", "--apply"], root);
  }
  git("commit", "-am", "Finish ten items");
  const { verify, check, bare } = await bench.time({
    verify: { command: [...bench.bundled, "verify", "--since", "HEAD~"], cwd: root },
    check: { command: ["sh", "-c", "echo 1"] },
    bare: { command: bench.bare },
  });
  return ratio(`\`verify\` at ${ITEMS} items, beyond its checks`, [verify - check, bare], {
    unit: "× bare start",
    atMost: 10,
  });
}

function outputMemory(bench: Bench, output: string, run: string): Figure {
  const root = project(bench, { name: "large", run, output });
  const value = bench.peakMemory(stepwell(bench, root, "run"));
  return {
    name: `Memory for a step that prints 60 MB of ${output}`,
    value,
    unit: "MB",
    atMost: 250,
  };
}

function floodMemory(bench: Bench, stream: string, flood: string): Figure {
  const root = project(bench, { name: "flood", run: flood, timeout: 3 });
  // The run fails, as it should.
  const command = ["sh", "-c", '! "$@"', "sh", ...bench.bundled, "pipeline", "run"];
  const value = bench.peakMemory({ command, cwd: root });
  return { name: `Memory while a step floods ${stream}`, value, unit: "MB" };
}

function stepwell(bench: Bench, cwd: string, ...args: string[]): Timed {
  return { command: [...bench.bundled, "pipeline", ...args], cwd };
}

function fanProject(bench: Bench, step: object, count: number): string {
  const root = project(bench, { name: "unit", each: "$", ...step });
  const input = Array.from({ length: count }, (_, index) => index);
  write(join(root, ".stepwell/cases/default.json"), JSON.stringify({ input }));
  return root;
}

function project(bench: Bench, step: object): string {
  const root = Deno.makeTempDirSync({ dir: bench.scratch });
  write(join(root, PIPELINE_FILE), JSON.stringify({ steps: [step] }));
  return root;
}

function write(path: string, text: string): void {
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(path, text);
}
