/** How git is set up for one clone. */
import { gitAnswer, gitLines, gitOutput } from "./run.ts";
import { hasIdentity } from "./user.ts";

export async function readConfig(root: string, key: string): Promise<string | undefined> {
  return (await gitLines(root, "config", "--local", "--get", key))[0];
}

/** Without a value, the entry is taken out. */
export async function writeConfig(root: string, key: string, value?: string): Promise<void> {
  const edit = value === undefined ? ["--unset-all", key] : ["--replace-all", key, value];
  await gitOutput(root, "config", "--local", ...edit);
}

/** Whether a `.gitattributes` other than the one in `root` holds this text. */
export async function isAttributeUsedElsewhere(root: string, attribute: string): Promise<boolean> {
  const others = [":(top,glob)**/.gitattributes", ":(exclude).gitattributes"];
  const search = ["grep", "--untracked", "--files-with-matches", "--fixed-strings", attribute];
  return (await gitLines(root, ...search, "--", ...others)).length > 0;
}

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
