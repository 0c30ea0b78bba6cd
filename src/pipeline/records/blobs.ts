import { createHash } from "node:crypto";
import { StepwellError } from "../../base/error.ts";
import { host } from "../../host/mod.ts";
import { replaceFile } from "../../host/replace_file.ts";
import { readStoredText, storePath } from "../layout.ts";

export function hashOf(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}

/** Texts stored once, under their hash. Writing needs a lease, which keeps `prune` away. */
export class Blobs {
  private readonly folder: string;
  private readonly stored = new Set<string>();

  constructor(root: string) {
    this.folder = storePath(root, "blobs");
  }

  put(text: string): string {
    const hash = hashOf(text);
    // Reading it back also mends a blob that a power cut has damaged.
    if (!this.stored.has(hash) && this.find(hash) === undefined) {
      host.makeFolder(this.folder);
      replaceFile(`${this.folder}/${hash}`, text);
    }
    this.stored.add(hash);
    return hash;
  }

  /** The text, or `undefined` if it is gone or damaged. */
  find(hash: string): string | undefined {
    const text = readStoredText(`${this.folder}/${hash}`);
    return text !== undefined && hashOf(text) === hash ? text : undefined;
  }

  text(hash: string): string {
    const text = this.find(hash);
    if (text !== undefined) return text;
    throw new StepwellError("OUTPUT_MISSING", `the stored output ${hash} is missing or damaged`, {
      hint: "Make it anew with `stepwell pipeline run`.",
    });
  }

  value(hash: string): unknown {
    return JSON.parse(this.text(hash));
  }
}
