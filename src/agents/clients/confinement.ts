/** What a client needs within a sandbox, where the home folder is otherwise empty. */
import { join } from "pathe";
import { readText } from "../../host/text_file.ts";
import { variablesNamed } from "../../process/sandbox/environment.ts";
import { ruleFor } from "../../process/sandbox/proxy.ts";
import type { Additions } from "../../process/sandbox/sandbox.ts";

export interface ClientNeeds {
  /** The hosts of its models and its login. */
  hosts: readonly string[];
  variables: readonly string[];
  /** The files with its login, which it must be able to renew. */
  logins: readonly string[];
  /** The user's settings, which may name more hosts and variables. They could start a program. */
  settings: readonly string[];
  /** What else it may only read, such as instructions and skills. */
  read: readonly string[];
  /** The folders for its conversations. It gets its own, since the user's are about other work. */
  sessions: readonly string[];
  /** Files that it must be able to write, by path. Its changes are dropped. */
  copies?: Record<string, string>;
}

const ADDRESS = /base_?url"?\s*[:=]\s*["']([^"']+)/gi;
const VARIABLE = /(?:\benv_key\s*=\s*["']|\{env:)(\w+)/g;

/** `kept` is a folder in which its conversations outlast one attempt. */
export function additionsFor(needs: ClientNeeds, kept: string): Additions {
  const settings = needs.settings.map((path) => readText(path) ?? "").join("\n");
  const found = (pattern: RegExp) => Array.from(settings.matchAll(pattern), (match) => match[1]!);
  const env = [...needs.variables, ...found(VARIABLE)];
  const addresses = Object.entries(variablesNamed(env))
    .flatMap(([name, value]) => /_(?:URL|ENDPOINT)$/.test(name) ? value : []);
  return {
    env,
    network: [
      ...needs.hosts,
      ...[...addresses, ...found(ADDRESS)].flatMap((url) => ruleFor(url) ?? []),
    ],
    write: needs.logins,
    read: [...needs.settings, ...needs.read],
    standIns: needs.sessions.map((path, index) => ({ path, folder: join(kept, String(index)) })),
    files: needs.copies,
    usesKeychain: true,
  };
}

export function pathsIn(folder: string, ...names: string[]): string[] {
  return names.map((name) => join(folder, name));
}
