/**
 * Measures stepwell against its bounds, and prints Markdown tables.
 *
 *     deno task bench [suite…] [--runs N]
 */
import { parseArgs } from "node:util";
import { Bench, type Figure, type Suite } from "./harness.ts";

const SUITES = [
  "core",
  "inputs",
  "graph",
  "web",
  "flow",
  "log",
  "pipeline",
  "proof",
  "import",
  "team",
  "work",
  "machines",
  "large",
  "sandbox",
  "peer",
];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: "string", default: "21" } },
});

function isWithinBound({ value, atMost = Infinity, atLeast = -Infinity }: Figure): boolean {
  return value <= atMost && value >= atLeast;
}

function row(figure: Figure): string {
  const { name, value, unit, atMost, atLeast, note = "" } = figure;
  const bound = atMost !== undefined ? `≤ ${atMost}` : atLeast !== undefined ? `≥ ${atLeast}` : "";
  const shown = `${value >= 100 ? Math.round(value) : Number(value.toPrecision(3))} ${unit}`;
  return `| ${name} | ${shown} | ${bound}${isWithinBound(figure) ? "" : " (missed)"} | ${note} |`;
}

using bench = await Bench.start(Number(values.runs));
for (const name of positionals.length > 0 ? positionals : SUITES) {
  const { suite }: { suite: Suite } = await import(`./${name}.ts`);
  const figures = await suite(bench);
  const table = ["| Figure | Measured | Bound | From |", "|---|---|---|---|", ...figures.map(row)];
  await Deno.stdout.write(new TextEncoder().encode(`### ${name}\n\n${table.join("\n")}\n\n`));
  if (!figures.every(isWithinBound)) Deno.exitCode = 1;
}
