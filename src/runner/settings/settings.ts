/** How a run is set up: the flags, over `.stepwell/work.yaml`, over the defaults. */
import { isAbsolute, join } from "pathe";
import { quote, StepwellError } from "../../base/error.ts";
import type { Field } from "../../base/field.ts";
import { tidyPath } from "../../host/mod.ts";
import { readText } from "../../host/text_file.ts";
import { AGENT_NAMES, type AgentName } from "../../agents/clients/mod.ts";
import { type Budget, BUDGET_FORMS, readBudget } from "./budget.ts";

export const WORK_FILE = ".stepwell/work.yaml";
export const LANDINGS = ["trunk", "branch"] as const;
export const DURATION_FORMS = "seconds, or a time such as 90s, 30m or 2h";
/** Timers overflow a little above this. */
const MAX_SECONDS = 2_000_000;

/** Times are in seconds. */
export interface Settings {
  /** A run needs either this or `command`. */
  agent?: AgentName;
  command?: string;
  model?: string;
  bypassPermissions: boolean;
  /** Shell commands that the agent may run unasked, beside those of the checks. */
  allow: string[];
  jobs: number;
  attempts: number;
  /** `human`, an agent's name, or a command. */
  review?: string;
  land: typeof LANDINGS[number];
  push: boolean;
  setup?: string;
  after?: string;
  /** Paths in the project that each worktree gets a copy of. */
  copy: string[];
  /** The project's own words for the brief. */
  brief?: string;
  maxItems?: number;
  timeout: number;
  idleTimeout: number;
  budget?: Budget;
  /** The first pause after an agent was unavailable. */
  backoff: number;
  /** How long a run with nothing else to do waits for the way to the trunk to clear. */
  patience: number;
}

const DEFAULTS: Settings = {
  bypassPermissions: false,
  allow: [],
  jobs: 1,
  attempts: 3,
  land: "trunk",
  push: false,
  copy: [],
  timeout: 3600,
  idleTimeout: 900,
  backoff: 2,
  patience: 10,
};

const text = (field: Field) => field.text();
const yesOrNo = (field: Field) => field.oneOf(["true", "false"]) === "true";
const count = parsed(
  (word) => /^[1-9]\d{0,5}$/.test(word) && Number(word),
  "a whole number from 1",
);
const duration = parsed(readDuration, DURATION_FORMS);

const READERS: { [Key in keyof Settings]-?: (field: Field) => Settings[Key] } = {
  agent: (field) => field.oneOf(AGENT_NAMES),
  command: text,
  model: text,
  bypassPermissions: yesOrNo,
  allow: (field) => field.texts(),
  jobs: count,
  attempts: count,
  review: text,
  land: (field) => field.oneOf(LANDINGS),
  push: yesOrNo,
  setup: text,
  after: text,
  copy: (field) => field.list().map(parsed(innerPath, "a path inside the project")),
  brief: text,
  maxItems: count,
  timeout: duration,
  idleTimeout: duration,
  budget: parsed(readBudget, BUDGET_FORMS),
  backoff: duration,
  patience: duration,
};

export async function loadSettings(root: string, flags: Partial<Settings> = {}): Promise<Settings> {
  const file = await readWorkFile(root);
  const given = Object.entries(flags).filter(([, value]) => value !== undefined);
  // A flag that names the agent replaces the file's choice, whichever way that was made.
  const isOther = flags.command || (flags.agent && flags.agent !== file.agent);
  const dropped = isOther && { agent: undefined, command: undefined, model: undefined };
  return { ...DEFAULTS, ...file, ...dropped, ...Object.fromEntries(given) };
}

export function readDuration(text: string): number | undefined {
  const [, amount, unit = ""] = /^(\d*\.?\d+)\s*([smh]?)$/.exec(text.trim()) ?? [];
  const seconds = Number(amount) * { "": 1, s: 1, m: 60, h: 3600 }[unit]!;
  return seconds > 0 && seconds <= MAX_SECONDS ? seconds : undefined;
}

async function readWorkFile(root: string): Promise<Partial<Settings>> {
  const yaml = readText(join(root, WORK_FILE));
  if (yaml === undefined) return {};
  const { parseYaml } = await import("../../pipeline/definition/yaml_field.ts");
  // Its keys are spelled like the flags.
  const keyOf = (name: string) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  const top = parseYaml(yaml, lineError).withKeys(["version", ...Object.keys(READERS).map(keyOf)]);
  const version = top.get("version");
  if (version.isPresent && version.text() !== "1") {
    throw version.error(`unknown version ${quote(version.value)}`, "Write 1, or update stepwell.");
  }
  if (top.get("agent").isPresent && top.get("command").isPresent) {
    throw top.get("command").error('both "agent" and "command" are set', "Keep one of them.");
  }
  return Object.fromEntries(
    Object.entries(READERS).flatMap(([name, read]) => {
      const field = top.get(keyOf(name));
      return field.isPresent ? [[name, read(field)]] : [];
    }),
  );
}

function parsed<T>(read: (word: string) => T | undefined | false, forms: string) {
  return (field: Field): T => {
    const value = read(field.text());
    if (value) return value;
    throw field.error(`${field.label} cannot be ${quote(field.value)}`, `Give ${forms}.`);
  };
}

function innerPath(word: string): string | undefined {
  const path = tidyPath(word);
  return isAbsolute(path) || /^(?:\.\.?|\.git)(?:\/|$)/.test(path) ? undefined : path;
}

function lineError(line: number, problem: string, hint: string): StepwellError {
  return new StepwellError("WORK_FILE_INVALID", `${WORK_FILE}:${line}: ${problem}`, {
    hint,
    data: { file: WORK_FILE, line },
  });
}
