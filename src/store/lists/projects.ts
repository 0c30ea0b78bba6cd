/** The user's list of projects. It names folders; their plans stay where they are. */
import { join } from "pathe";
import * as z from "zod/mini";
import { StepwellError } from "../../base/error.ts";
import { absolutePath, host } from "../../host/mod.ts";
import { ListFile } from "./list_file.ts";

export const PROJECT_STATUSES = ["active", "completed", "archived"] as const;

/** A project on the user's list. */
export type ListedProject = z.infer<typeof PROJECT>;

const PROJECT = z.object({
  name: z.string(),
  /** Absolute, with forward slashes. */
  root: z.string(),
  description: z.optional(z.string()),
  status: z.enum(PROJECT_STATUSES),
  /** As `YYYY-MM-DD`. */
  startDate: z.optional(z.string()),
  targetDate: z.optional(z.string()),
});

/** It lies in the `configFolder`. */
export const PROJECT_LIST = new ListFile<ListedProject>("projects.json", {
  key: "projects",
  entry: PROJECT,
});

/** Where this user's settings for stepwell are. It may not exist yet. */
export function configFolder(): string {
  const chosen = host.env("STEPWELL_CONFIG_DIR");
  if (chosen) return absolutePath(chosen);
  const base = host.env(host.isWindows ? "APPDATA" : "XDG_CONFIG_HOME");
  if (base) return join(absolutePath(base), "stepwell");
  const home = host.env("HOME");
  if (home) return join(absolutePath(home), ".config/stepwell");
  throw new StepwellError("NO_CONFIG_FOLDER", "cannot find the folder for your settings", {
    hint: "Name one in STEPWELL_CONFIG_DIR.",
  });
}
