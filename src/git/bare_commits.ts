/** Makes and reads the commits of a branch that is never checked out. No index is involved. */
import { git, gitLines, gitOutput, listedPaths, succeeded } from "./run.ts";

export interface Person {
  name: string;
  email: string;
  /** As git writes it: seconds, then the zone. */
  date: string;
}

export interface NewCommit {
  message: string;
  /** By default the clone's user, now. */
  author?: Partial<Person>;
  /** The files that differ from the parent's. One without a text is deleted. */
  files: readonly { path: string; after: string | undefined }[];
}

export interface PastCommit {
  id: string;
  tree: string;
  author: Person;
  message: string;
}

/** Makes the commits one on top of the other, and gives the last. `ref` keeps them from git's gc. */
export async function makeCommits(
  top: string,
  commits: readonly NewCommit[],
  { parent, ref, user }: { parent: string | undefined; ref: string; user: Person },
): Promise<string> {
  const data = (text: string) => `data ${new TextEncoder().encode(text).length}\n${text}\n`;
  const ident = ({ name, email, date }: Person) =>
    `${name.replace(/[<>\0\s]+/g, " ").trim()} <${email}> ${date}`;
  const script = commits.flatMap(({ message, author, files }, index) => [
    `commit ${ref}\nmark :${index + 1}\n`,
    `author ${ident({ ...user, ...author })}\ncommitter ${ident(user)}\n`,
    data(`${message.replaceAll("\0", "")}\n`),
    index === 0 && parent ? `from ${parent}\n` : "",
    ...files.map(({ path, after }) => {
      const name = JSON.stringify(path);
      return after === undefined ? `D ${name}\n` : `M 100644 inline ${name}\n${data(after)}`;
    }),
  ]);
  const stdin = `${script.join("")}\nget-mark :${commits.length}\ndone\n`;
  const quickly = ["-c", "pack.compression=0"];
  return await gitOutput(
    { cwd: top, stdin },
    ...quickly,
    "fast-import",
    "--quiet",
    "--force",
    "--done",
  );
}

/** The clone's user, now. A machine that has none, as in CI, can still write. */
export async function currentUser(top: string): Promise<Person> {
  const [ident = ""] = await gitLines(top, "var", "GIT_AUTHOR_IDENT");
  const [, name = "stepwell", email = "", date = `${Math.floor(Date.now() / 1000)} +0000`] =
    /^(.*) <(.*)> (.*)$/.exec(ident) ?? [];
  return { name, email, date };
}

/** The commits of a range such as `a..b`, oldest first. */
export async function listCommits(top: string, ...range: string[]): Promise<PastCommit[]> {
  const format = ["--format=%H%n%T%n%an%n%ae%n%ad%n%B", "--date=raw", "--encoding=UTF-8"];
  const options = ["-z", "--reverse", "--topo-order", "--no-show-signature", ...format];
  return listedPaths(succeeded(await git(top, "log", ...options, ...range, "--"))).map((record) => {
    const [id = "", tree = "", name = "", email = "", date = "", ...lines] = record.split("\n");
    return { id, tree, author: { name, email, date }, message: lines.join("\n").trim() };
  });
}

/** The branch's last commit up to this time, or else its first. */
export async function commitBefore(top: string, tip: string, seconds: number): Promise<string> {
  const [before] = await gitLines(top, "rev-list", "-1", `--min-age=${seconds}`, tip);
  return before ?? await gitOutput(top, "rev-list", "-1", "--max-parents=0", tip);
}

export async function commonCommit(
  top: string,
  one: string,
  other: string,
): Promise<string | undefined> {
  return one === other ? one : (await gitLines(top, "merge-base", one, other))[0];
}

export async function isAncestor(top: string, commit: string, of: string): Promise<boolean> {
  return commit === of || (await git(top, "merge-base", "--is-ancestor", commit, of)).code === 0;
}

export async function setRef(top: string, ref: string, commit: string): Promise<void> {
  await gitOutput(top, "update-ref", ref, commit);
}
