import type { Command, Figure, Suite, Timed } from "./harness.ts";

const COMMANDS: Record<string, string[]> = {
  status: ["status"],
  "status --json": ["status", "--json"],
  show: ["show", "H501"],
  add: ["add", "--title", "A new item", "--priority", "high", "--apply"],
};

/** The everyday commands on 1,000 open and 1,000 archived items, and on ten times as many. */
export const suite: Suite = async (bench) => {
  const small = bench.project({ open: 1000, archived: 1000 });
  const large = bench.project({ open: 10_000, archived: 10_000 });
  const all = (program: Command, cwd: string, label: string): Record<string, Timed> =>
    Object.fromEntries(
      Object.entries(COMMANDS)
        .map(([name, args]) => [`${name}, ${label}`, { command: [...program, ...args], cwd }]),
    );
  const bounded = async (program: Command, label: string, [read, write]: [number, number]) =>
    (await bench.inBareStarts(all(program, small, label)))
      .map((figure) => ({ ...figure, atMost: figure.name.startsWith("add") ? write : read }));
  const figures: Figure[] = [
    ...await bounded(bench.bundled, "bundled", [3, 4.7]),
    ...await bounded(bench.source, "from source", [4, 6.1]),
    ...Object.entries(all(bench.bundled, small, "peak memory"))
      .map(([name, timed]) => ({ name, value: bench.peakMemory(timed), unit: "MB", atMost: 100 })),
  ];
  const times = await bench.time<string>({
    bare: { command: bench.bare },
    ...all(bench.bundled, small, "small"),
    ...all(bench.bundled, large, "large"),
  });
  for (const name of Object.keys(COMMANDS)) {
    const [before, after] = ["small", "large"].map((size) =>
      times[`${name}, ${size}`]! - times.bare!
    );
    figures.push({
      name: `${name}, growth at ten times the size`,
      value: after! / before!,
      unit: "×",
      atMost: 12,
      note: `${after!.toFixed(0)} ms / ${before!.toFixed(0)} ms beyond start-up`,
    });
  }
  return figures;
};
