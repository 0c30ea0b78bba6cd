/** Reads, in the user's own settings, whether a client trusts a folder. */
import { parse } from "jsonc-parser";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { findRepository } from "../../git/repository.ts";
import { realPath } from "../../host/links.ts";
import { host } from "../../host/mod.ts";
import { dirname, join } from "../../host/path.ts";
import { readText } from "../../host/text_file.ts";
import { typedPath } from "../../host/typed_path.ts";
import type { ClientName } from "../setup/clients.ts";

type Projects = { projects?: Record<string, Record<string, unknown>> };

/** The folders that each client trusts, or `undefined` if this user has never run it. */
const TRUSTED_FOLDERS: { [Name in ClientName]?: () => string[] | undefined } = {
  claude() {
    const text = readText(join(folderFrom("CLAUDE_CONFIG_DIR", "~"), ".claude.json"));
    return text === undefined
      ? undefined
      : projectsWith(parse(text), "hasTrustDialogAccepted", true);
  },
  codex() {
    const folder = folderFrom("CODEX_HOME", "~/.codex");
    if (!host.stat(folder)) return undefined;
    const settings = getStaticTOMLValue(parseTOML(readText(join(folder, "config.toml")) ?? ""));
    return projectsWith(settings as Projects, "trust_level", "trusted");
  },
  gemini() {
    const folder = join(folderFrom("GEMINI_CLI_HOME", "~"), ".gemini");
    const read = (name: string) => parse(readText(join(folder, name)) ?? "{}");
    const trustsAll = host.env("GEMINI_CLI_TRUST_WORKSPACE") === "true" ||
      read("settings.json").security?.folderTrust?.enabled === false;
    if (trustsAll || !host.stat(folder)) return undefined;
    return Object.entries(read("trustedFolders.json")).flatMap(([path, level]) =>
      level === "TRUST_FOLDER" ? path : level === "TRUST_PARENT" ? dirname(path) : []
    );
  },
};

/** In doubt it is false, since these files are the clients' own and may change their form. */
export function isKnownUntrusted(name: ClientName, root: string): boolean {
  try {
    const trusted = TRUSTED_FOLDERS[name]?.();
    const places = [realPath(root), findRepository(root)?.commonFolder];
    const covers = (folder: string) =>
      places.some((place) => `${place}/`.startsWith(realPath(folder).replace(/\/?$/, "/")));
    return trusted !== undefined && !trusted.some(covers);
  } catch {
    return false;
  }
}

function folderFrom(variable: string, otherwise: string): string {
  return host.env(variable) || typedPath(otherwise);
}

function projectsWith({ projects = {} }: Projects, key: string, value: unknown): string[] {
  return Object.keys(projects).filter((folder) => projects[folder]![key] === value);
}
