/** Gets the result of each test from one run of a step's command. */
import { mkdtempSync } from "node:fs";
import { join } from "pathe";
import { cut } from "../../base/words.ts";
import { host } from "../../host/mod.ts";
import type { ProcessTrees } from "../../process/process_trees.ts";
import type { ProcessResult } from "../../process/run_process.ts";
import { shellWord } from "../../process/shell_word.ts";
import type { PipelineStep } from "../definition/definition.ts";
import type { Blobs } from "../records/blobs.ts";
import type { TestTally } from "../records/records.ts";
import { planReporting, type Reporting } from "../results/reporting.ts";

const FAILURES_KEPT = 10;
const MESSAGE_CHARACTERS = 600;

export class TestCounter implements Disposable {
  /** The step's command, which may have gained flags. */
  readonly run: PipelineStep["run"];
  readonly env: Record<string, string>;
  readonly #scratch: string;
  readonly #reporting: Reporting;

  constructor(
    { run, report }: PipelineStep,
    { root, env = {}, trees }: { root: string; env?: Record<string, string>; trees: ProcessTrees },
  ) {
    this.#scratch = mkdtempSync(join(trees.temp, "stepwell-results-"));
    const command = typeof run === "string" ? run : run.map(shellWord).join(" ");
    this.#reporting = planReporting({ command, report }, {
      cwd: root,
      env,
      scratch: this.#scratch,
    });
    this.run = this.#reporting.command === command ? run : this.#reporting.command;
    this.env = this.#reporting.env;
  }

  /** Gives nothing if the tests cannot be counted. */
  tally({ stdout, log }: ProcessResult, blobs: Blobs): TestTally | undefined {
    const output = { stdout: new TextDecoder().decode(stdout), stderr: log };
    const results = this.#reporting.read(output)?.map((result) => (
      { ...result, message: result.message && cut(result.message.trim(), MESSAGE_CHARACTERS) }
    ));
    if (!results) return undefined;
    const withStatus = (wanted: string) => results.filter(({ status }) => status === wanted);
    const failed = withStatus("failed");
    return {
      passed: withStatus("passed").length,
      failed: failed.length,
      skipped: withStatus("skipped").length,
      failures: failed.slice(0, FAILURES_KEPT).map(({ name, file, message }) => ({
        name,
        file,
        message,
      })),
      results: blobs.put(JSON.stringify(results)),
    };
  }

  [Symbol.dispose](): void {
    host.remove(this.#scratch);
  }
}
