/** How a run is set up: the flags, over `.stepwell/work.yaml`, over the defaults. */
import { join } from "pathe";
import * as z from "zod/mini";
import { AGENT_FORMS, readAgents } from "../../agents/driving/agent.ts";
import { nextClockTime } from "../../base/clock.ts";
import { anyNumberOf, filledText, mapping, unlessBlank } from "../../base/schema.ts";
import { kebabCase } from "../../base/words.ts";
import { readText } from "../../host/text_file.ts";
import { isTemplate, TEMPLATE_FORMS } from "../../landing/commit_message.ts";
import { readYaml, VERSION_1, YES_OR_NO } from "../../pipeline/definition/yaml_file.ts";
import { PROOF_VERDICTS, type ProofVerdict } from "../../plan/item/ending.ts";
import { parsed, WORK_FILE, workFileError, WORKSPACE_SCHEMAS } from "../../proof/work_file.ts";
import { type Priority, readPriority } from "../../plan/format/vocabulary.ts";
import { type Budget, BUDGET_FORMS, readBudget } from "./budget.ts";

export const LANDINGS = ["trunk", "branch"] as const;
export const DURATION_FORMS = "seconds, or a time such as 90s, 30m or 2h";
export const END_FORMS = "a time of day such as 7:00, or a time from now such as 8h";
/** Timers overflow a little above this. */
const MAX_SECONDS = 2_000_000;

/** Times are in seconds. */
export interface Settings {
  /** One agent, or a list with commas. A run needs either this or `command`. */
  agent?: string;
  command?: string;
  model?: string;
  /** The model for an item's last attempt. */
  lastModel?: string;
  /** The first that applies to an item goes before the three above. */
  rules: AgentRule[];
  bypassPermissions: boolean;
  /** Shell commands that the agent may run unasked, beside those of the checks. */
  allow: string[];
  /** By default an `agent` is confined, and a `command` is not. */
  sandbox?: boolean;
  /** What the sandbox also lets through: variables, hosts, and paths to read and to write. */
  env: string[];
  network: string[];
  read: string[];
  write: string[];
  jobs: number;
  /** How many runs of the checks are under way at once. By default as many as the machine has room for. */
  checkJobs?: number;
  attempts: number;
  /** `human`, an agent's name, or a command. */
  review?: string;
  land: typeof LANDINGS[number];
  /** The branch to land on in place of the trunk. */
  onto?: string;
  push: boolean;
  /** The lowest verdict that lands, for items that have no Expect. */
  expect?: ProofVerdict;
  setup?: string;
  teardown?: string;
  after?: string;
  /** Paths in the project that each worktree gets a copy of. */
  copy: string[];
  /** The project's own words for the brief. */
  brief?: string;
  /** The template for the message of an item's commit. */
  message?: string;
  /** The command that is told when something needs a person, and when the run pauses or ends. */
  notify?: string;
  maxItems?: number;
  timeout: number;
  idleTimeout: number;
  budget?: Budget;
  /** The first pause after an agent was unavailable. */
  backoff: number;
  /** How long an agent is tried again that names no end to its trouble. */
  outageTimeout: number;
  /** When the run ends, as `readEnd` reads it. */
  until?: string;
  /** How long a run with nothing else to do waits for the way to the trunk to clear. */
  patience: number;
  /** With `push`: how long after its last sign of life other machines take a runner's items over. */
  lease: number;
}

/** It applies to an item with any of the tags and any of the priorities. An empty list fits all. */
export interface AgentRule extends Pick<Settings, "agent" | "model" | "lastModel"> {
  tags: string[];
  priority: Priority[];
}

const DEFAULTS: Settings = {
  rules: [],
  bypassPermissions: false,
  allow: [],
  env: [],
  network: [],
  read: [],
  write: [],
  jobs: 1,
  attempts: 3,
  land: "trunk",
  push: false,
  copy: [],
  timeout: 3600,
  idleTimeout: 900,
  backoff: 2,
  outageTimeout: 8 * 3600,
  patience: 10,
  lease: 300,
};

const TEXT = filledText();
const COUNT = parsed(
  (word) => /^[1-9]\d{0,5}$/.test(word) ? Number(word) : undefined,
  "a whole number from 1",
);
const DURATION = parsed(readDuration, DURATION_FORMS);
const AGENTS = z.pipe(
  z.transform((value) => Array.isArray(value) ? value.join(",") : value),
  parsed((list) => readAgents(list) && list, AGENT_FORMS),
);
const RULE = z.pipe(
  mapping({
    tags: anyNumberOf(TEXT),
    priority: anyNumberOf(parsed(readPriority, "critical, high, medium, low or test")),
    agent: unlessBlank(AGENTS),
    model: unlessBlank(TEXT),
    "last-model": unlessBlank(TEXT),
  }),
  z.transform(({ "last-model": lastModel, ...rule }): AgentRule => ({ ...rule, lastModel })),
);

const SCHEMAS: { [Key in keyof Settings]-?: z.ZodMiniType<Settings[Key]> } = {
  agent: AGENTS,
  command: TEXT,
  model: TEXT,
  lastModel: TEXT,
  rules: anyNumberOf(RULE),
  bypassPermissions: YES_OR_NO,
  allow: anyNumberOf(TEXT),
  sandbox: YES_OR_NO,
  env: anyNumberOf(fitting(/^[\w*]+$/, "the name of a variable, without its value")),
  network: anyNumberOf(
    fitting(
      /^(?:[\w.*-]+|\[[\da-f:]+\])(?::\d{1,5})?$/i,
      "a host, such as *.example.com or localhost:5432",
    ),
  ),
  read: anyNumberOf(TEXT),
  write: anyNumberOf(TEXT),
  jobs: COUNT,
  checkJobs: COUNT,
  attempts: COUNT,
  review: TEXT,
  land: z.enum(LANDINGS),
  onto: TEXT,
  push: YES_OR_NO,
  ...WORKSPACE_SCHEMAS,
  expect: z.enum(PROOF_VERDICTS),
  after: TEXT,
  brief: TEXT,
  notify: TEXT,
  message: parsed((text) => isTemplate(text) ? text : undefined, TEMPLATE_FORMS),
  maxItems: COUNT,
  timeout: DURATION,
  idleTimeout: DURATION,
  budget: parsed(readBudget, BUDGET_FORMS),
  backoff: DURATION,
  outageTimeout: DURATION,
  until: parsed((word) => readEnd(word, new Date()) && word, END_FORMS),
  patience: DURATION,
  lease: DURATION,
};

export function loadSettings(root: string, flags: Partial<Settings> = {}): Settings {
  const file = readWorkFile(root);
  const given = Object.entries(flags).filter(([, value]) => value !== undefined);
  // A flag that names the agent replaces the file's choice, whichever way that was made.
  const firstOf = (list = "") => readAgents(list)?.[0]?.name;
  const isOther = flags.command || (flags.agent && firstOf(flags.agent) !== firstOf(file.agent));
  const dropped = isOther && {
    ...{ agent: undefined, command: undefined, model: undefined, lastModel: undefined },
    ...(flags.command || file.agent) && { rules: [] },
  };
  return { ...DEFAULTS, ...file, ...dropped, ...Object.fromEntries(given) };
}

/** A bare number is refused, since 7 could be an hour of the day as well as seconds. */
export function readEnd(text: string, now: Date): Date | undefined {
  const seconds = /[smh]$/.test(text) && readDuration(text);
  return seconds ? new Date(now.getTime() + seconds * 1000) : nextClockTime(text, now);
}

export function readDuration(text: string): number | undefined {
  const [, amount, unit = ""] = /^(\d*\.?\d+)\s*([smh]?)$/.exec(text.trim()) ?? [];
  const seconds = Number(amount) * { "": 1, s: 1, m: 60, h: 3600 }[unit]!;
  return seconds > 0 && seconds <= MAX_SECONDS ? seconds : undefined;
}

function readWorkFile(root: string): Partial<Settings> {
  const yaml = readText(join(root, WORK_FILE));
  if (yaml === undefined) return {};
  // Its keys are spelled like the flags.
  const shape: Record<string, z.ZodMiniType> = { version: VERSION_1 };
  for (const [name, schema] of Object.entries(SCHEMAS)) {
    shape[kebabCase(name)] = unlessBlank<unknown>(schema);
  }
  const { content, lineOf } = readYaml(yaml, mapping(shape), workFileError);
  if (content.agent && content.command) {
    throw workFileError(
      lineOf("command"),
      'both "agent" and "command" are set',
      "Keep one of them.",
    );
  }
  if (content.rules && content.command) {
    throw workFileError(
      lineOf("rules"),
      '"rules" cannot go with "command"',
      'Set "agent" instead.',
    );
  }
  const settings = Object.keys(SCHEMAS).map((name) => [name, content[kebabCase(name)]]);
  return Object.fromEntries(settings.filter(([, value]) => value !== undefined));
}

function fitting(pattern: RegExp, forms: string): z.ZodMiniType<string> {
  return parsed((word) => pattern.test(word) ? word : undefined, forms);
}
