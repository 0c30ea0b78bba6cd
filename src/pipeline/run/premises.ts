/** What a step declares that it reads, and the tree does not hold: ignored files and variables. */
import { relative } from "pathe";
import { absolutePath, errorCode, host } from "../../host/mod.ts";
import type { PipelineStep } from "../definition/definition.ts";
import { withNeeds } from "../definition/graph.ts";
import { hashOf } from "../records/blobs.ts";
import type { RunRecord } from "../records/records.ts";
import { entriesOf, type Manifest } from "../tree/manifests.ts";
import { recordsOfWork } from "../tree/plan_files.ts";
import { contentsOf, matchInputs, signatureOf } from "./cache.ts";

/** What editors and tools leave in a folder. Such a file counts only where `inputs` names it. */
const LITTER = /(?:^|\/)(?:\.[^./]|__pycache__\/)/;

/** The ignored files that one entry of a step's `inputs` matches. */
interface IgnoredInput {
  step: PipelineStep;
  pattern: string;
  signature: string;
  digest: string;
}

/** The premises of some steps, as they were when they were read. */
export class Premises {
  private readonly inputs: IgnoredInput[] = [];
  private tree?: Map<string, unknown>;

  private constructor(
    private readonly root: string,
    private readonly steps: readonly PipelineStep[],
    private readonly manifest: Manifest,
  ) {}

  static async read(
    root: string,
    steps: readonly PipelineStep[],
    manifest: Manifest,
  ): Promise<Premises> {
    const premises = new Premises(root, steps, manifest);
    for (const step of steps) {
      for (const pattern of step.inputs?.filter((pattern) => !pattern.startsWith("!")) ?? []) {
        const files = await premises.filesOf(step, pattern);
        const signature = signatureOf(root, files);
        const contents = await contentsOf(root, files).catch(unlessUnreadable(null));
        premises.inputs.push({
          step,
          pattern,
          signature,
          digest: hashOf(JSON.stringify(contents)),
        });
      }
    }
    return premises;
  }

  /** Notes them in the record of a run that began after they were read, and has now ended. */
  async noteIn(record: RunRecord): Promise<void> {
    const recordOf = (step: PipelineStep) => record.steps.find(({ name }) => name === step.name)!;
    for (const step of this.steps) {
      for (const name of step.env) (recordOf(step).env ??= {})[name] = valueHash(name, record);
    }
    for (const { step, pattern, signature, digest } of this.inputs) {
      // What the run wrote itself, such as `dist/`, the next check would write again.
      if (signatureOf(this.root, await this.filesOf(step, pattern)) !== signature) continue;
      (recordOf(step).inputs ??= {})[pattern] = digest;
    }
  }

  /** How the first premise of the step, or of one that it needs, differs from that of the run. */
  changedSince(run: RunRecord, name: string): string | undefined {
    for (const { name: own, env = {}, inputs = {} } of withNeeds(run.steps, [name])) {
      const variable = Object.keys(env).find((key) => valueHash(key, run) !== env[key]);
      if (variable) {
        const change = host.env(variable) === undefined ? "is not set now" : "has changed since";
        return `the variable ${variable} ${change}`;
      }
      const input = this.inputs.find(({ step, pattern, digest }) =>
        step.name === own && Object.hasOwn(inputs, pattern) && inputs[pattern] !== digest
      );
      if (input) return `the input ${input.pattern} has changed since`;
    }
    return undefined;
  }

  private async filesOf({ inputs = [] }: PipelineStep, pattern: string): Promise<string[]> {
    const { root, manifest: { text, prefix } } = this;
    const patterns = [pattern, ...inputs.filter((other) => other.startsWith("!"))];
    const { files } = await matchInputs(root, patterns).catch(unlessUnreadable({ files: [] }));
    const tree = this.tree ??= entriesOf(text);
    const top = absolutePath(prefix.replace(/[^/]+/g, "..") || ".", root);
    const fromTop = (file: string) => relative(top, absolutePath(file, root));
    const outside = files.filter((file) =>
      !tree.has(fromTop(file)) && (LITTER.test(pattern) || !LITTER.test(file))
    );
    if (outside.length === 0) return [];
    const records = new Set(recordsOfWork(outside.map(fromTop), { top, prefix }));
    return outside.filter((file) => !records.has(fromTop(file)));
  }
}

/** Salted, so that two runs do not show whether a secret is the same. */
function valueHash(name: string, { id }: RunRecord): string {
  return hashOf(JSON.stringify([id, host.env(name) ?? null]));
}

/** The run itself reports an input that cannot be read. */
function unlessUnreadable<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    if (errorCode(error)) return fallback;
    throw error;
  };
}
