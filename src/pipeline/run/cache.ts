/** Remembers what a unit gave, under everything that its step declares it to depend on. */
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { absolutePath, host } from "../../host/mod.ts";
import { replaceFile } from "../../host/replace_file.ts";
import { LOCAL_FOLDER } from "../../store/local_folder.ts";
import type { PipelineStep } from "../definition/definition.ts";
import { commandOf } from "../definition/strict.ts";
import { readStored, storePath } from "../layout.ts";
import { hashOf } from "../records/blobs.ts";
import type { UnitRecord } from "../records/records.ts";

export interface CacheEntry extends Pick<UnitRecord, "outputBytes" | "log" | "tests"> {
  version: 1;
  output: string;
  ranIn: string;
}

/** The cache as one step sees it, from the moment at which the step starts. */
export class StepCache {
  private readonly written: string[] = [];
  private readonly seen = new Map<string, number>();

  private constructor(
    private readonly root: string,
    private readonly inputs: Inputs,
    private readonly stepKey: string,
  ) {}

  /** Gives nothing for a step without `inputs`. */
  static async open(root: string, step: PipelineStep): Promise<StepCache | undefined> {
    if (!step.inputs) return undefined;
    const inputs = await matchInputs(root, step.inputs);
    const contents = await contentsOf(root, inputs.files);
    const variables = step.env.map((name) => [name, host.env(name) ?? null]);
    const key = hashOf(
      JSON.stringify([step.name, commandOf(step), step.output, contents, variables]),
    );
    host.makeFolder(storePath(root, "cache"));
    return new StepCache(root, inputs, key);
  }

  /** The patterns in `inputs` that match no file. */
  get unmatched(): string[] {
    return this.inputs.unmatched;
  }

  /** Call it once per unit, in order: equal elements of an `each` keep an answer each. */
  keyFor(stdinHash: string): string {
    const repeat = this.seen.get(stdinHash) ?? 0;
    this.seen.set(stdinHash, repeat + 1);
    return hashOf(`${this.stepKey} ${stdinHash} ${repeat}`);
  }

  get(key: string): CacheEntry | undefined {
    return readStored<CacheEntry>(storePath(this.root, "cache", key));
  }

  /** Stores a result, unless an input was written since the key was made. */
  put(key: string, entry: CacheEntry): void {
    if (signatureOf(this.root, this.inputs.files) !== this.inputs.signature) return;
    replaceFile(storePath(this.root, "cache", key), JSON.stringify(entry));
    this.written.push(key);
  }

  forget(key: string): void {
    host.remove(storePath(this.root, "cache", key));
  }

  /** Takes the step's results back if a file that they may have read has appeared meanwhile. */
  async close(): Promise<void> {
    if (this.written.length === 0) return;
    const { files } = await matchInputs(this.root, this.inputs.patterns);
    if (files.join("\0") === this.inputs.files.join("\0")) return;
    for (const key of this.written) this.forget(key);
  }
}

interface Inputs {
  patterns: readonly string[];
  files: string[];
  signature: string;
  unmatched: string[];
}

export async function matchInputs(root: string, patterns: readonly string[]): Promise<Inputs> {
  const negated = patterns.filter((pattern) => pattern.startsWith("!"));
  const ignore = ["**/.git", `**/${LOCAL_FOLDER}`, ...negated.map((pattern) => pattern.slice(1))];
  const found = new Set<string>();
  const unmatched = [];
  for (const pattern of patterns.filter((pattern) => !negated.includes(pattern))) {
    // A name such as `app/[id].ts` is a file before it is a pattern.
    const kind = /[*?]/.test(pattern) ? undefined : host.stat(absolutePath(pattern, root))?.kind;
    let matches = [pattern];
    if (kind !== "file") {
      const { escapePath, glob } = await import("tinyglobby");
      matches = await glob(kind ? escapePath(pattern) : pattern, { cwd: root, dot: true, ignore });
    }
    if (matches.length === 0) unmatched.push(pattern);
    for (const match of matches) found.add(match);
  }
  const files = [...found].sort();
  return { patterns, files, signature: signatureOf(root, files), unmatched };
}

export function signatureOf(root: string, files: readonly string[]): string {
  return files.map((file) => host.stat(absolutePath(file, root))?.signature).join();
}

/** Each file's name and hash, and a mark if it may be run. */
export async function contentsOf(root: string, files: readonly string[]): Promise<string[][]> {
  const contents = [];
  for (const file of files) {
    const path = absolutePath(file, root);
    const isProgram = !host.isWindows && ((host.stat(path)?.mode ?? 0) & 0o100) !== 0;
    contents.push([file, await hashFile(path), ...isProgram ? ["program"] : []]);
  }
  return contents;
}

async function hashFile(path: string): Promise<string> {
  if ((host.stat(path)?.size ?? 0) < 1024 * 1024) return hashOf(host.readFile(path));
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest("hex");
}
