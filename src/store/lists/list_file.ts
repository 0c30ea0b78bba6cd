import { join } from "pathe";
import * as z from "zod/mini";
import { StepwellError } from "../../base/error.ts";
import { jsonText, parseJson } from "../../base/json.ts";
import { checked } from "../../base/schema.ts";
import { host, nativePath } from "../../host/mod.ts";
import { replaceFile } from "../../host/replace_file.ts";
import { readText } from "../../host/text_file.ts";
import { changeBetween, type FileChange } from "../../markdown/edit.ts";

const VERSION = 1;

/** A JSON file of the form `{version, <key>: […]}`. Keys that it does not know are kept. */
export class ListFile<T> {
  /** `name` is its path below the folder that each call gives. */
  constructor(
    private readonly name: string,
    private readonly form: { key: string; entry: z.ZodMiniType<Partial<T>> },
  ) {}

  /** A file that does not exist has no entries. */
  read(folder: string): T[] {
    return this.#load(folder).entries;
  }

  /** The change that gives the file these entries, for a transaction. */
  change(folder: string, entries: readonly T[]): FileChange {
    const { text: before, content, entries: old } = this.#load(folder);
    const json = jsonText({ version: VERSION, ...content, [this.form.key]: entries });
    const after = JSON.stringify(old) === JSON.stringify(entries)
      ? before
      : json.replaceAll("\n", before?.includes("\r\n") ? "\r\n" : "\n");
    return changeBetween({
      path: this.name,
      description: `update ${this.form.key}`,
      before,
      after,
    });
  }

  /** Rewrites a file that belongs to no project, under a lock of its own. */
  async update(folder: string, edit: (entries: T[]) => readonly T[]): Promise<void> {
    const { withLock } = await import("../journal/lock.ts");
    const path = join(folder, this.name);
    await withLock(`${path}.lock`, () => {
      const { before, after } = this.change(folder, edit(this.read(folder)));
      if (after === undefined || after === before) return;
      // Settings are often links into a repository of dotfiles.
      const target = before === undefined ? path : host.realPath(path);
      replaceFile(target, after, { flush: true });
    });
  }

  #load(folder: string): { text?: string; content?: Record<string, unknown>; entries: T[] } {
    const path = join(folder, this.name);
    const text = readText(path);
    if (!text?.trim()) return { text, entries: [] };
    const invalid = (
      cause: string,
      hint = "Correct the file, or restore it. It was not changed.",
    ) => new StepwellError("INVALID_FILE", `cannot read ${nativePath(path)}: ${cause}`, { hint });
    const content = parseJson(text, (cause) => invalid(`it is not JSON (${cause})`)) as
      | Record<string, unknown>
      | undefined;
    if (Number(content?.version) > VERSION) {
      throw invalid(
        `it has version ${content!.version}`,
        "Update stepwell, which is older than it.",
      );
    }
    // What the schema gives would lack the keys that it does not know.
    const entries = content?.[this.form.key];
    checked(
      z.array(this.form.entry),
      entries,
      ({ place }) => invalid(`${[this.form.key, ...place].join(".")} is missing or malformed`),
    );
    return { text, content, entries: entries as T[] };
  }
}
