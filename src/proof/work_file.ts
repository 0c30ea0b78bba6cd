/** The part of `.stepwell/work.yaml` that says how a workspace is set up. The runner reads the rest. */
import { isAbsolute, join } from "pathe";
import * as z from "zod/mini";
import { anyNumberOf, filledText, parsedText, unlessBlank } from "../base/schema.ts";
import { tidyPath } from "../host/mod.ts";
import { readText } from "../host/text_file.ts";
import { type LineError, lineErrorsOf, readYaml } from "../pipeline/definition/yaml_file.ts";
import type { WorkspaceSettings } from "../workspace/set_up.ts";

export const WORK_FILE = ".stepwell/work.yaml";
export const workFileError: LineError = lineErrorsOf(WORK_FILE, "WORK_FILE_INVALID");

export const WORKSPACE_SCHEMAS = {
  setup: filledText(),
  teardown: filledText(),
  copy: anyNumberOf(parsed(innerPath, "a path inside the project")),
};

export function readWorkspaceSettings(root: string): WorkspaceSettings {
  const { setup, teardown, copy } = WORKSPACE_SCHEMAS;
  const schema = z.object({ setup: unlessBlank(setup), teardown: unlessBlank(teardown), copy });
  return readYaml(readText(join(root, WORK_FILE)) ?? "", schema, workFileError).content;
}

export function parsed<T>(read: (word: string) => T | undefined, forms: string): z.ZodMiniType<T> {
  return parsedText(read, (found, label) => `${label} cannot be ${found}`, `Give ${forms}.`);
}

function innerPath(word: string): string | undefined {
  const path = tidyPath(word);
  return isAbsolute(path) || /^(?:\.\.?|\.git)(?:\/|$)/.test(path) ? undefined : path;
}
