/** What a step declares that it reads, and the tree does not hold: ignored files and variables. */
import { absolutePath, errorCode, host } from "../../host/mod.ts";
import { relative } from "../../host/path.ts";
import type { Step } from "../definition/definition.ts";
import { withNeeds } from "../definition/graph.ts";
import { hashOf } from "../records/blobs.ts";
import type { RunRecord } from "../records/records.ts";
import { entriesOf, type Manifest } from "../tree/manifests.ts";
import { recordsOfWork } from "../tree/plan_files.ts";
import { contentsOf, matchInputs, signatureOf } from "./cache.ts";

/** What editors and tools leave in a folder. Such a file counts only where `inputs` names it. */
const LITTER = /(?:^|\/)(?:\.[^./]|__pycache__\/)/;

/** The premises of a pipeline's steps, beside the tree that `manifest` lists. */
export class Premises {
  private tree?: Map<string, unknown>;
  private readonly digests = new Map<string, Promise<string>>();

  constructor(
    private readonly root: string,
    private readonly steps: readonly Step[],
    private readonly manifest: Manifest,
  ) {}

  /** Call it before a run. What it gives notes them in the record, once the run has ended. */
  async watch(): Promise<(record: RunRecord) => Promise<void>> {
    const watched: { step: Step; pattern: string; signature: string }[] = [];
    for (const step of this.steps) {
      for (const pattern of step.inputs?.filter((pattern) => !pattern.startsWith("!")) ?? []) {
        const files = await this.filesOf(step, pattern);
        const signature = signatureOf(this.root, files);
        if (files.length > 0) watched.push({ step, pattern, signature });
      }
    }
    return async (record) => {
      const recordOf = (step: Step) => record.steps.find(({ name }) => name === step.name)!;
      for (const step of this.steps) {
        for (const name of step.env) (recordOf(step).env ??= {})[name] = valueHash(name, record);
      }
      for (const { step, pattern, signature } of watched) {
        // What the run wrote itself, such as `dist/`, the next check would write again.
        if (signatureOf(this.root, await this.filesOf(step, pattern)) !== signature) continue;
        (recordOf(step).inputs ??= {})[pattern] = await this.digestOf(step, pattern);
      }
    };
  }

  /** The first premise of the step, or of one that it needs, that is not as it was in the run. */
  async changedSince(run: RunRecord, name: string): Promise<string | undefined> {
    for (const { name: own, env = {}, inputs = {} } of withNeeds(run.steps, [name])) {
      // Whoever finishes an item need not have the keys that its check was run with.
      const variable = Object.keys(env)
        .find((key) => host.env(key) !== undefined && valueHash(key, run) !== env[key]);
      if (variable) return `the variable ${variable}`;
      const step = this.steps.find(({ name }) => name === own);
      for (const [pattern, digest] of Object.entries(inputs)) {
        if (step && await this.digestOf(step, pattern) !== digest) return `the input ${pattern}`;
      }
    }
    return undefined;
  }

  private digestOf(step: Step, pattern: string): Promise<string> {
    const key = `${step.name} ${pattern}`;
    const digest = this.digests.get(key) ?? this.filesOf(step, pattern)
      .then(async (files) => hashOf(JSON.stringify(await contentsOf(this.root, files))))
      .catch(unlessUnreadable(""));
    this.digests.set(key, digest);
    return digest;
  }

  private async filesOf({ inputs = [] }: Step, pattern: string): Promise<string[]> {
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
