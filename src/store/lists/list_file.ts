import { join } from "pathe";
import { StepwellError } from "../../base/error.ts";
import { Field } from "../../base/field.ts";
import { host, nativePath } from "../../host/mod.ts";
import { replaceFile } from "../../host/replace_file.ts";
import { readText } from "../../host/text_file.ts";
import { changeBetween, type FileChange } from "../../markdown/edit.ts";

const VERSION = 1;

/** For `Field.text`: what a list holds is shown as it is, so empty text does no harm. */
export const ANY_TEXT = { mayBeEmpty: true };

/** A JSON file of the form `{version, <key>: […]}`. Keys that it does not know are kept. */
export class ListFile<T> {
  readonly #name: string;
  readonly #key: string;
  readonly #check: (entry: Field) => void;

  /** `name` is its path below the folder that each call gives. `check` reads an entry's keys. */
  constructor(name: string, { key, check }: { key: string; check: (entry: Field) => void }) {
    this.#name = name;
    this.#key = key;
    this.#check = check;
  }

  /** A file that does not exist has no entries. */
  read(folder: string): T[] {
    return this.#load(folder).entries;
  }

  /** The change that gives the file these entries, for a transaction. */
  change(folder: string, entries: readonly T[]): FileChange {
    const { text: before, content, entries: old } = this.#load(folder);
    const json = JSON.stringify({ version: VERSION, ...content, [this.#key]: entries }, null, 2);
    const after = JSON.stringify(old) === JSON.stringify(entries)
      ? before
      : `${json}\n`.replaceAll("\n", before?.includes("\r\n") ? "\r\n" : "\n");
    return changeBetween({ path: this.#name, description: `update ${this.#key}`, before, after });
  }

  /** Rewrites a file that belongs to no project, under a lock of its own. */
  async update(folder: string, edit: (entries: T[]) => readonly T[]): Promise<void> {
    const { withLock } = await import("../journal/lock.ts");
    const path = join(folder, this.#name);
    await withLock(`${path}.lock`, () => {
      const { before, after } = this.change(folder, edit(this.read(folder)));
      if (after === undefined || after === before) return;
      // Settings are often links into a repository of dotfiles.
      const target = before === undefined ? path : host.realPath(path);
      replaceFile(target, after, { flush: true });
    });
  }

  #load(folder: string): { text?: string; content?: Record<string, unknown>; entries: T[] } {
    const path = join(folder, this.#name);
    const text = readText(path);
    if (!text?.trim()) return { text, entries: [] };
    const invalid = (
      cause: string,
      hint = "Correct the file, or restore it. It was not changed.",
    ) => new StepwellError("INVALID_FILE", `cannot read ${nativePath(path)}: ${cause}`, { hint });
    let content: Record<string, unknown> | undefined;
    try {
      content = JSON.parse(text.trimStart());
    } catch (error) {
      throw invalid(`it is not JSON (${(error as Error).message})`);
    }
    if (Number(content?.version) > VERSION) {
      throw invalid(
        `it has version ${content!.version}`,
        "Update stepwell, which is older than it.",
      );
    }
    const entries = new Field(content, {
      error: ({ path }) => invalid(`${path.join(".")} is missing or malformed`),
    }).get(this.#key);
    for (const entry of entries.array()) {
      entry.object();
      this.#check(entry);
    }
    return { text, content, entries: entries.value as T[] };
  }
}
