import { join } from "pathe";
import { run } from "../support/programs.ts";

/** The share of lines that the tests ran, in percent, for each folder of `src/` and for all (""). */
export async function lineCoverage(
  profiles: string,
  tested: { cwd: string; env: Record<string, string> },
): Promise<Map<string, number>> {
  const report = join(profiles, "lcov.info");
  await run([Deno.execPath(), "coverage", profiles, "--lcov", `--output=${report}`], tested);
  const totals = new Map<string, { hit: number; found: number }>();
  const prefix = `SF:${join(Deno.realPathSync(tested.cwd), "src")}/`;
  for (const record of Deno.readTextFileSync(report).split("end_of_record\n")) {
    if (!record.startsWith(prefix)) continue;
    const figure = (name: string) => Number(new RegExp(`^${name}:(\\d+)`, "m").exec(record)![1]);
    const folder = /^([^/\n]+)\//.exec(record.slice(prefix.length))?.[1];
    for (const key of folder ? [folder, ""] : [""]) {
      const { hit = 0, found = 0 } = totals.get(key) ?? {};
      totals.set(key, { hit: hit + figure("LH"), found: found + figure("LF") });
    }
  }
  return new Map([...totals].sort().map(([key, { hit, found }]) => [key, 100 * hit / found]));
}
