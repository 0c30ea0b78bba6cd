/** The files that a client reads its settings from, in the user's home and in the project. */
import { parse } from "jsonc-parser";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { isObject } from "../../base/json.ts";
import { absolutePath, host, nativePath } from "../../host/mod.ts";
import { readText } from "../../host/text_file.ts";
import { typedPath } from "../../host/typed_path.ts";
import { blankingMark } from "./settings.ts";

export interface Layer {
  /** For messages. */
  path: string;
  /** The value at a path of keys, if the file has one there. */
  get(...keys: string[]): unknown;
}

/** Reads one of a client's files. */
export type LayerReader = (path: string) => Layer;

/** A file that is missing or cannot be read sets nothing. A relative path is one in the project. */
export function readerIn(root: string): LayerReader {
  return (path) => {
    let settings: unknown;
    try {
      const text = blankingMark(readText(absolutePath(path, root)) ?? "");
      settings = path.endsWith(".toml") ? getStaticTOMLValue(parseTOML(text)) : parse(text);
    } catch { /* The client reports that itself. */ }
    return {
      path: nativePath(path),
      get: (...keys) =>
        keys.reduce((value, key) => isObject(value) ? value[key] : undefined, settings),
    };
  };
}

/** The folder that a variable names, or else its usual place, which may begin with `~`. */
export function folderFrom(variable: string, otherwise: string): string {
  return host.env(variable) || typedPath(otherwise);
}

/** The names in a table of settings whose entry has this value. */
export function keysWith(table: unknown, key: string, value: unknown): string[] {
  return Object.entries(table ?? {}).flatMap(([name, entry]) =>
    isObject(entry) && entry[key] === value ? name : []
  );
}
