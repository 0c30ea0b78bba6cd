/** How large a job's change is, for the report. */
import { patchBetween } from "../../git/commits.ts";
import { diffStat } from "../../git/diff_stat.ts";

export interface ChangeSize {
  files: number;
  lines: { added: number; removed: number };
  /** The tests that its lines declare. One that is now skipped counts as removed. */
  tests?: { added: number; removed: number };
}

/** Beyond this the change is generated, and its patch is not worth reading. */
const MOST_LINES_READ = 100_000;

/** How JavaScript, Ruby, Python, Go, Rust and Java declare a test. Each match names one. */
const DECLARATIONS = [
  /^(?:Deno\.|t\.|await t\.)?(?:test|it)(?:\.only|\.concurrent)?[( ]\s*["'`](.*?)["'`]\s*[,)d]/,
  /^(?:async )?def (test\w*)/,
  /^func (Test\w*)/,
  /^(#\[(?:\w+::)?test\b|@Test\b)/,
];

export async function changeSize(top: string, from: string, to: string): Promise<ChangeSize> {
  const stats = await diffStat(top, from, to);
  const total = (kind: "added" | "removed") => stats.reduce((sum, stat) => sum + stat[kind], 0);
  const lines = { added: total("added"), removed: total("removed") };
  const isReadable = stats.length > 0 && lines.added + lines.removed <= MOST_LINES_READ;
  const tests = isReadable ? testsIn(await patchBetween(top, from, to)) : undefined;
  return { files: stats.length, lines, tests };
}

/** A test that was only moved or edited is neither added nor removed. */
export function testsIn(patch: string): ChangeSize["tests"] {
  const balance = new Map<string, number>();
  for (const [, sign, line] of patch.matchAll(/^([+-])[ \t]*(.{1,500})/gm)) {
    const name = DECLARATIONS.map((pattern) => pattern.exec(line!)?.[1]).find(Boolean);
    if (name) balance.set(name, (balance.get(name) ?? 0) + (sign === "+" ? 1 : -1));
  }
  const total = (sign: number) =>
    [...balance.values()].reduce((sum, count) => sum + Math.max(0, sign * count), 0);
  const tests = { added: total(1), removed: total(-1) };
  return tests.added + tests.removed > 0 ? tests : undefined;
}
