/** Where a pipeline's files lie. This module loads nothing heavy. */
import { join } from "pathe";
import { jsonIn } from "../base/json.ts";
import { host, unlessMissing } from "../host/mod.ts";
import { LOCAL_FOLDER } from "../store/local_folder.ts";

export const PIPELINE_FILE = ".stepwell/pipeline.yaml";
export const CASES_FOLDER = ".stepwell/cases";

/** The name of a step or a case: one word of a command line, and a file name everywhere. */
export function isName(word: string): boolean {
  return /^[\p{L}\p{N}_][\p{L}\p{N}\p{M}_.-]{0,99}$/u.test(word);
}
export const NAME_RULE = 'letters, digits, "_", "." and "-"';

type Shelf =
  | "runs"
  | "adopted"
  | "variance"
  | "blobs"
  | "cache"
  | "trees"
  | "writes"
  | "leases"
  | "lock";

export function storePath(root: string, shelf: Shelf, ...names: string[]): string {
  return join(root, LOCAL_FOLDER, "pipeline", shelf, ...names);
}

export function readStoredText(path: string): string | undefined {
  const bytes = unlessMissing(() => host.readFile(path), undefined);
  return bytes && new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}

/** A stored record, or `undefined` if it is missing, cut off, or of a later version. */
export function readStored<T extends { version: 1 }>(path: string): T | undefined {
  const record = jsonIn<T>(readStoredText(path) ?? "");
  return record?.version === 1 ? record : undefined;
}
