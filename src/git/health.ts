/** Whether git can do its work in a folder. */
import { gitAnswer } from "./run.ts";
import { hasIdentity } from "./user.ts";

interface GitHealth {
  /** Absent if git is not installed. */
  version?: string;
  /** It refuses, for one, a repository that belongs to another user. */
  opensRepository: boolean;
  /** Whether it has a name and an address to commit with. */
  knowsUser: boolean;
}

export async function gitHealth(folder: string): Promise<GitHealth> {
  const [version, repository, knowsUser] = await Promise.all([
    gitAnswer(folder, "--version"),
    gitAnswer(folder, "rev-parse", "--git-dir"),
    hasIdentity(folder),
  ]);
  return { version: version?.trim(), opensRepository: !!repository, knowsUser };
}
