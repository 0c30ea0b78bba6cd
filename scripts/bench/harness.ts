/** What the benchmark's suites measure with. */
import { join } from "pathe";
import { bundleForNode, REPOSITORY } from "../build/bundle.ts";
import { generateProject, type ProjectSize } from "./projects.ts";

/** A program and its arguments. */
export type Command = readonly string[];

export interface Timed {
  command: Command;
  cwd?: string;
  /** Runs before each timed run, outside the timing. */
  prepare?(): void | Promise<void>;
}

/** One line of the report. It fails the run if `value` is on the wrong side of its bound. */
export interface Figure {
  name: string;
  value: number;
  unit: string;
  atMost?: number;
  atLeast?: number;
  /** The measurements behind a ratio. */
  note?: string;
}

/** A file in this folder that exports `suite`. */
export type Suite = (bench: Bench) => Promise<Figure[]>;

const WARM_UPS = 2;

export class Bench {
  readonly scratch: string = Deno.makeTempDirSync({ prefix: "stepwell-bench-" });
  readonly runs: number;
  /** Deno starting and doing nothing. */
  readonly bare: Command = this.#deno(join(this.scratch, "empty.js"));
  readonly source: Command = this.#deno(join(REPOSITORY, "src/main.ts"));
  /** The build that the binary and the npm package hold. */
  bundled: Command = [];
  /** The same build as `npx stepwell` runs it. */
  onNode: Command = [];

  private constructor(runs: number) {
    this.runs = runs;
    Deno.writeTextFileSync(this.bare.at(-1)!, "");
  }

  static async start(runs: number): Promise<Bench> {
    const bench = new Bench(runs);
    const launcher = await bundleForNode(join(bench.scratch, "dist"));
    Deno.writeTextFileSync(join(bench.scratch, "dist/package.json"), '{"type":"module"}');
    bench.bundled = bench.#deno(join(bench.scratch, "dist/main.js"));
    bench.onNode = ["node", launcher];
    return bench;
  }

  project(size: ProjectSize): string {
    return generateProject(this.scratch, size);
  }

  /** Each command's median time in ms. They take turns, so that load on the machine hits all alike. */
  async time<K extends string>(
    timed: Record<K, Timed>,
    runs = this.runs,
  ): Promise<Record<K, number>> {
    const entries = Object.entries<Timed>(timed);
    const samples = entries.map((): number[] => []);
    for (let run = -WARM_UPS; run < runs; run++) {
      for (const [index, [, { command, cwd, prepare }]] of entries.entries()) {
        await prepare?.();
        const start = performance.now();
        this.run(command, cwd);
        if (run >= 0) samples[index]!.push(performance.now() - start);
      }
    }
    const medians = entries.map(([name], index) => [name, median(samples[index]!)]);
    return Object.fromEntries(medians);
  }

  /** Each command's time in bare Deno starts, against the bound `atMost`. */
  async inBareStarts(timed: Record<string, Timed>, atMost?: number): Promise<Figure[]> {
    const { bare, ...times } = await this.time<string>({ bare: { command: this.bare }, ...timed });
    return Object.entries(times)
      .map(([name, ms]) => ratio(name, [ms, bare!], { unit: "× bare start", atMost }));
  }

  /** The most memory that a command holds, in MB. It needs GNU time. */
  peakMemory({ command, cwd }: Timed): number {
    const report = join(this.scratch, "memory.txt");
    this.run(["time", "--format=%M", `--output=${report}`, ...command], cwd);
    return Number(Deno.readTextFileSync(report)) * 1024 / 1e6;
  }

  /** Runs a command, which must succeed, and gives what it prints. */
  run([program, ...args]: Command, cwd = this.scratch): string {
    const { success, stdout, stderr } = new Deno.Command(program!, { args, cwd }).outputSync();
    const decoder = new TextDecoder();
    if (success) return decoder.decode(stdout);
    throw new Error(`${args.join(" ")} failed: ${decoder.decode(stderr)}${decoder.decode(stdout)}`);
  }

  [Symbol.dispose](): void {
    Deno.removeSync(this.scratch, { recursive: true });
  }

  #deno(entry: string): Command {
    return [Deno.execPath(), "run", "-A", entry];
  }
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

/** One time as a multiple of another. */
export function ratio(
  name: string,
  [ms, baseMs]: [number, number],
  bound: Pick<Figure, "unit" | "atMost">,
): Figure {
  return {
    name,
    value: ms / baseMs,
    ...bound,
    note: `${ms.toFixed(0)} ms / ${baseMs.toFixed(0)} ms`,
  };
}
