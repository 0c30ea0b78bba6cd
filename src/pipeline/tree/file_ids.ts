/** Names each file as a commit would record it: by its mode and its blob id. */
import { MODES, recordedModes } from "../../git/file_modes.ts";
import { idsFromGit, type Listing } from "../../git/working_tree.ts";
import type { FileInfo } from "../../host/host.ts";
import { isLink } from "../../host/links.ts";
import { host } from "../../host/mod.ts";
import { ifReadable } from "./listing.ts";

/** A larger file that git does not know counts by its size and times, unread. */
const MAX_READ_BYTES = 64 * 1024 * 1024;

export interface Tree {
  top: string;
  /** The project's path below `top`, with a slash at its end unless it is empty. */
  prefix: string;
  usesGit: boolean;
  files: Listing;
}

/** Fills in the ids that the listing lacks, and takes out what is no file. */
export async function fillIds({ top, usesGit, files }: Tree): Promise<void> {
  const unread = new Map<string, FileInfo>();
  const links = new Map<string, Set<string>>();
  const withoutId: string[] = [];
  files.forEach((id, path) => id === undefined && withoutId.push(path));
  for (const path of withoutId) {
    const file = `${top}/${path}`;
    const info = statOf(file);
    if (isLink(file, links)) files.set(path, `${MODES.link} ${await linkId(file)}`);
    else if (info?.kind !== "file") files.delete(path);
    else if (info.size > MAX_READ_BYTES) files.set(path, info.signature);
    else unread.set(path, info);
  }
  const paths = [...unread.keys()];
  const [ids, modes] = usesGit && paths.length > 0
    ? await Promise.all([idsFromGit(top, paths), recordedModes(top)])
    : [[]];
  for (const [position, path] of paths.entries()) {
    const info = unread.get(path)!;
    const id = ids[position] || await fileId(`${top}/${path}`) || info.signature;
    files.set(path, `${modes ? modes.get(path) ?? MODES.file : modeOf(info)} ${id}`);
  }
}

export function modeOf({ mode }: FileInfo): string {
  return !host.isWindows && (mode & 0o100) !== 0 ? MODES.program : MODES.file;
}

/** A link that leads in a circle, or out of reach, is no file. */
export function statOf(path: string): FileInfo | undefined {
  return ifReadable(() => host.stat(path));
}

async function linkId(path: string): Promise<string> {
  const { readlinkSync } = await import("node:fs");
  return await blobId(new TextEncoder().encode(readlinkSync(path)));
}

export async function fileId(path: string): Promise<string | undefined> {
  const bytes = ifReadable(() => host.readFile(path));
  return bytes && await blobId(bytes);
}

async function blobId(bytes: Uint8Array): Promise<string> {
  const { createHash } = await import("node:crypto");
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}
