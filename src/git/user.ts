/** Whom git names in a commit. */
import type { Person } from "./history.ts";
import { gitAnswer, gitLines } from "./run.ts";

/** The name that git's settings give the user in this folder, if any. */
export async function gitUserName(folder: string): Promise<string | undefined> {
  return (await gitAnswer(folder, "config", "--get", "user.name"))?.trim();
}

/** Whether git knows whom to name in a commit. */
export async function hasIdentity(cwd: string): Promise<boolean> {
  const idents = ["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"].map((name) =>
    gitAnswer(cwd, "var", name)
  );
  return (await Promise.all(idents)).every(Boolean);
}

/** The clone's user, now. A machine that has none, as in CI, can still write. */
export async function currentUser(top: string): Promise<Person> {
  const [ident = ""] = await gitLines(top, "var", "GIT_AUTHOR_IDENT");
  const [, name = "stepwell", email = "", date = `${Math.floor(Date.now() / 1000)} +0000`] =
    /^(.*) <(.*)> (.*)$/.exec(ident) ?? [];
  return { name, email, date };
}
