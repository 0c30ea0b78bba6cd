/** Finds the content of a `copy` file, such as a key from `.env`, in an agent's work. */
import { Buffer } from "node:buffer";
import { join, relative } from "pathe";
import { holdsText } from "../../git/commits.ts";
import { host } from "../../host/mod.ts";
import { findMatches } from "../../workspace/copy.ts";
import { IN_PACKAGES } from "../../workspace/packages.ts";
import type { Task } from "../task/task.ts";

/** Anything shorter may well be the same by chance. */
const MIN_LENGTH = 8;
/** A larger file is data and no list of secrets, so only a whole copy of it counts. */
const MAX_SETTINGS_BYTES = 64 * 1024;
const MAX_READ_BYTES = 20 * 1024 * 1024;
const SETTING = /([\w.-]{1,100})["']?[ \t]*[=:][ \t]*["']?([^\s"',]+)/g;
const SECRET_NAME = /key|secret|token|passw|pwd|credential/i;
/** The password in an address, or a long run of letters and digits. */
const SECRET_VALUE = /:\/\/[^\s:/@]*:([^\s@]+)@|([\w+/-]{24,})/g;

/** Names the first of these paths that holds such content, and its source, but never the content. */
export async function copiedContentIn(
  { run, job, worktree }: Task,
  paths: readonly string[],
): Promise<string | undefined> {
  const { top, prefix } = run.folder.repository;
  const matches = await Promise.all(
    run.settings.copy.map((pattern) => findMatches(pattern, join(top, prefix))),
  );
  const sources = matches.flat().flatMap((match) => filesBelow(top, join(prefix, match)));
  if (sources.length === 0) return undefined;
  const secrets = sources.filter(({ size }) => size <= MAX_SETTINGS_BYTES)
    .flatMap(({ path }) => secretsIn(String(read(top, path))).map((text) => ({ path, text })));

  for (const path of paths) {
    const info = host.linkStat(join(worktree.top, path));
    if (info?.kind !== "file" || info.size > MAX_READ_BYTES) continue;
    const bytes = read(worktree.top, path);
    let source = sources.find((other) =>
      other.size === bytes.length && other.path !== path && bytes.equals(read(top, other.path))
    )?.path;
    for (const secret of source ? [] : secrets.filter(({ text }) => bytes.includes(text))) {
      // What the trunk has already, such as a default from `.env.example`, is no secret.
      if (!source && !await holdsText(top, job.base!, secret.text)) source = secret.path;
    }
    if (source) return `${path} holds content of ${relative(prefix, source)}, which is only copied`;
  }
  return undefined;
}

function secretsIn(text: string): string[] {
  if (text.includes("\0")) return [];
  const named = [...text.matchAll(SETTING)].filter(([, name]) => SECRET_NAME.test(name!))
    .map(([, , value]) => value!);
  const shaped = [...text.matchAll(SECRET_VALUE)].flatMap(([, password, run]) =>
    password ?? (/\d/.test(run!) && /[a-z]/i.test(run!) ? run! : [])
  );
  const whole = text.trim().includes("\n") ? [] : [text.trim()];
  return [...new Set([...named, ...shaped, ...whole])].filter(({ length }) => length >= MIN_LENGTH);
}

function filesBelow(top: string, path: string): { path: string; size: number }[] {
  const info = IN_PACKAGES.test(path) ? undefined : host.stat(join(top, path));
  if (info?.kind === "file") return info.size >= MIN_LENGTH ? [{ path, size: info.size }] : [];
  if (!info || host.linkStat(join(top, path))?.kind !== "folder") return [];
  return host.readFolder(join(top, path)).flatMap(({ name }) => filesBelow(top, join(path, name)));
}

function read(top: string, path: string): Buffer {
  return Buffer.from(host.readFile(join(top, path)));
}
