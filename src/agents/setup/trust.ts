/** Reads, in the user's own settings, whether a client trusts a folder. */
import { findRepository } from "../../git/repository.ts";
import { realPath } from "../../host/links.ts";
import { host } from "../../host/mod.ts";
import { dirname, join } from "../../host/path.ts";
import type { ClientName } from "./clients.ts";
import { claudeStateFile, type Layer, readLayer, USER_FOLDERS } from "../files/settings_layers.ts";

/** The folders that each client trusts, or `undefined` if this user has never run it. */
const TRUSTED_FOLDERS: { [Name in ClientName]?: (root: string) => string[] | undefined } = {
  claude(root) {
    if (!host.stat(claudeStateFile())) return undefined;
    return projectsWith(readLayer(root, claudeStateFile()), "hasTrustDialogAccepted", true);
  },
  codex(root) {
    const folder = USER_FOLDERS.codex();
    if (!host.stat(folder)) return undefined;
    return projectsWith(readLayer(root, join(folder, "config.toml")), "trust_level", "trusted");
  },
  gemini(root) {
    const folder = USER_FOLDERS.gemini();
    const read = (name: string) => readLayer(root, join(folder, name));
    const trustsAll = host.env("GEMINI_CLI_TRUST_WORKSPACE") === "true" ||
      read("settings.json").get("security", "folderTrust", "enabled") === false;
    if (trustsAll || !host.stat(folder)) return undefined;
    return Object.entries(read("trustedFolders.json").get() ?? {}).flatMap(([path, level]) =>
      level === "TRUST_FOLDER" ? path : level === "TRUST_PARENT" ? dirname(path) : []
    );
  },
};

/** In doubt it is false, since these files are the clients' own and may change their form. */
export function isKnownUntrusted(name: ClientName, root: string): boolean {
  try {
    const trusted = TRUSTED_FOLDERS[name]?.(root);
    const places = [realPath(root), findRepository(root)?.commonFolder];
    const covers = (folder: string) =>
      places.some((place) => `${place}/`.startsWith(realPath(folder).replace(/\/?$/, "/")));
    return trusted !== undefined && !trusted.some(covers);
  } catch {
    return false;
  }
}

function projectsWith({ get }: Layer, key: string, value: unknown): string[] {
  return Object.keys(get("projects") ?? {}).filter((folder) =>
    get("projects", folder, key) === value
  );
}
