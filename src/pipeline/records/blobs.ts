import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { StepwellError } from "../../base/error.ts";
import { host, unlessMissing } from "../../host/mod.ts";
import { replaceFile } from "../../host/replace_file.ts";
import { appendPieces, type Pieces, readPieces } from "../../process/pieces.ts";
import { storePath } from "../layout.ts";
import { parseExactly } from "../values/exact_json.ts";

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
    return this.putPieces(() => [text]).hash;
  }

  /** Stores a text that may be too large to hold twice. `pieces` is called once or twice. */
  putPieces(pieces: Pieces): { hash: string; bytes: number } {
    const measured = measure(pieces);
    // Reading it back also mends a blob that a power cut has damaged.
    if (!this.stored.has(measured.hash) && !this.has(measured.hash)) {
      host.makeFolder(this.folder);
      replaceFile(`${this.folder}/${measured.hash}`, (draft) => appendPieces(draft, pieces));
    }
    this.stored.add(measured.hash);
    return measured;
  }

  /** Whether it is there and undamaged. */
  has(hash: string): boolean {
    return unlessMissing(
      () => measure(() => readPieces(`${this.folder}/${hash}`)).hash === hash,
      false,
    );
  }

  /** The text, or `undefined` if it is gone or damaged. */
  find(hash: string): string | undefined {
    const bytes = unlessMissing(() => host.readFile(`${this.folder}/${hash}`), undefined);
    if (!bytes || hashOf(bytes) !== hash) return undefined;
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  }

  text(hash: string): string {
    const text = this.find(hash);
    if (text !== undefined) return text;
    throw missing(hash);
  }

  pieces(hash: string): Pieces {
    if (!this.has(hash)) throw missing(hash);
    return () => readPieces(`${this.folder}/${hash}`);
  }

  value(hash: string): unknown {
    return parseExactly(this.text(hash));
  }
}

export function measure(pieces: Pieces): { hash: string; bytes: number } {
  const hash = createHash("sha256");
  let bytes = 0;
  for (const piece of pieces()) {
    hash.update(piece);
    bytes += Buffer.byteLength(piece);
  }
  return { hash: hash.digest("hex"), bytes };
}

function missing(hash: string): StepwellError {
  return new StepwellError("OUTPUT_MISSING", `the stored output ${hash} is missing or damaged`, {
    hint: "Make it anew with `stepwell pipeline run`.",
  });
}
