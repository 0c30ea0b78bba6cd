/** What the sandbox adds to a run of the checks: its folder, its proxy, and one confined command. */
import { join } from "pathe";
import { ProcessTrees } from "../../src/process/process_trees.ts";
import { runProcess } from "../../src/process/run_process.ts";
import { bareSandbox, type Sandbox } from "../../src/process/sandbox/sandbox.ts";
import { median, type Suite } from "./harness.ts";

export const suite: Suite = async (bench) => {
  const top = join(bench.scratch, "confined");
  Deno.mkdirSync(top);
  bench.run(["git", "init", "--quiet"], top);
  const sandbox = bareSandbox(top, join(bench.scratch, "cache"));
  const added: number[] = [];
  for (let run = 0; run < bench.runs; run++) added.push(await time(top, sandbox) - await time(top));
  const name = "what the sandbox adds to a run of one check";
  return [{ name, value: median(added), unit: "ms", atMost: 200 }];
};

async function time(cwd: string, sandbox?: Sandbox): Promise<number> {
  const start = performance.now();
  const trees = new ProcessTrees({ cwd, scratch: cwd, sandbox });
  const { signal } = new AbortController();
  const request = { command: "true", stdin: "", timeoutMs: 60_000, signal };
  const { exitCode, log } = await runProcess(trees, request).finally(() => trees.close());
  if (exitCode !== 0) throw new Error(`The check failed: ${log}`);
  return performance.now() - start;
}
