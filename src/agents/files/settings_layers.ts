/** The files that a client reads its settings from, in the user's home and in the project. */
import { parse } from "jsonc-parser";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { isObject } from "../../base/json.ts";
import { absolutePath, host, nativePath } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { readText } from "../../host/text_file.ts";
import { typedPath } from "../../host/typed_path.ts";
import { blankingMark } from "./settings.ts";

export interface Layer {
  /** For messages. */
  path: string;
  /** The value at a path of keys, if the file has one there. */
  get(...keys: string[]): unknown;
}

/** Where each client keeps the settings that hold for all of a user's projects. */
export const USER_FOLDERS = {
  claude: () => folderFrom("CLAUDE_CONFIG_DIR", "~/.claude"),
  codex: () => folderFrom("CODEX_HOME", "~/.codex"),
  gemini: () => join(folderFrom("GEMINI_CLI_HOME", "~"), ".gemini"),
  opencode: () => join(folderFrom("XDG_CONFIG_HOME", "~/.config"), "opencode"),
};

/** The file in which Claude Code records what its user chose in each project. */
export function claudeStateFile(): string {
  return join(folderFrom("CLAUDE_CONFIG_DIR", "~"), ".claude.json");
}

/** A file that is missing or cannot be read sets nothing. A relative path is one in the project. */
export function readLayer(root: string, path: string): Layer {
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
}

function folderFrom(variable: string, otherwise: string): string {
  return host.env(variable) || typedPath(otherwise);
}
