import { gitAnswer } from "./run.ts";

/** The name that git's settings give the user in this folder, if any. */
export async function gitUserName(folder: string): Promise<string | undefined> {
  return (await gitAnswer(folder, "config", "--get", "user.name"))?.trim();
}
