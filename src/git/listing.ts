/** Lists the files of a commit. A proof asks for the same few many times, and they differ little. */
import { changesBetween } from "./commits.ts";
import { git, type GitPlace, listedPaths, succeeded } from "./run.ts";

/** `MODE ID` of each file and submodule, by its path from the top, in no certain order. */
export type Entries = ReadonlyMap<string, string>;

const KEPT_LISTINGS = 4;
/** By commit, with the one that was used last at the end. */
const listings = new Map<string, Entries>();

export async function entriesIn(place: GitPlace, commit: string): Promise<Entries> {
  const entries = listings.get(commit) ?? await derive(place, commit) ?? await list(place, commit);
  listings.delete(commit);
  // Only an ID always names the same files.
  if (/^[\da-f]{40,64}$/.test(commit)) listings.set(commit, entries);
  for (const old of [...listings.keys()].slice(0, -KEPT_LISTINGS)) listings.delete(old);
  return entries;
}

/** From the last listing. Gives nothing if that was of another repository. */
async function derive(place: GitPlace, commit: string): Promise<Entries | undefined> {
  const [last, known] = [...listings].at(-1) ?? [];
  const given = typeof place === "string" ? { cwd: place } : place;
  // A partial clone would ask its remote for the other repository's commit.
  const here = { ...given, env: { ...given.env, GIT_NO_LAZY_FETCH: "1" } };
  const changes = last && await changesBetween(here, last, commit).catch(() => undefined);
  if (!changes) return undefined;
  const entries = new Map(known);
  for (const { path, after } of changes) {
    if (after) entries.set(path, `${after.mode} ${after.blob}`);
    else entries.delete(path);
  }
  return entries;
}

async function list(place: GitPlace, commit: string): Promise<Entries> {
  const lines = listedPaths(succeeded(await git(place, "ls-tree", "-rz", "--full-tree", commit)));
  return new Map(lines.map((line) => {
    const tab = line.indexOf("\t");
    return [line.slice(tab + 1), line.slice(0, tab).replace(/ \w+ /, " ")];
  }));
}
