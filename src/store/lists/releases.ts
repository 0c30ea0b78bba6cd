/** The claims that were given back, kept where all worktrees of a repository see them. */
import * as z from "zod/mini";
import { ListFile } from "./list_file.ts";

/** A claim, and the worktree that gave it back. */
export interface Release {
  claim: string;
  root: string;
}

export const RELEASE_LIST = new ListFile<Release>("releases.json", {
  key: "releases",
  entry: z.object({ claim: z.string(), root: z.string() }),
});
