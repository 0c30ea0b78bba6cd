import { AGENT_NAMES } from "../../agents/clients/mod.ts";
import { AGENT_FORMS, readAgents } from "../../agents/driving/agent.ts";
import { quote, usageError } from "../../base/error.ts";
import { kebabCase } from "../../base/words.ts";
import { PROOF_VERDICTS } from "../../plan/item/ending.ts";
import { BUDGET_FORMS, readBudget } from "../../runner/settings/budget.ts";
import {
  DURATION_FORMS,
  END_FORMS,
  LANDINGS,
  readDuration,
  readEnd,
  type Settings,
} from "../../runner/settings/settings.ts";
import {
  choice,
  flag,
  type InputOf,
  integer,
  optional,
  optionalCount,
  optionalText,
  text,
} from "../params.ts";

/** Each of these can also stand in `.stepwell/work.yaml`. */
export const settingParams = {
  agent: optional(
    text("The coding agent, or several with commas", {
      placeholder: [...AGENT_NAMES, "acp:COMMAND"].join("|"),
    }),
  ),
  command: optionalText("Any other agent; it gets the brief on stdin", "COMMAND"),
  model: optionalText("The agent's model", "NAME"),
  lastModel: optionalText("Its model for an item's last attempt", "NAME"),
  bypassPermissions: flag("Let the agent do anything unasked"),
  sandbox: flag("Confine a --command too, as an --agent is by default"),
  noSandbox: flag("Run the agent and its code with all your rights"),
  jobs: optionalCount("How many items to work on at once. Default: 1"),
  checkJobs: optional(
    integer("How many runs of the checks at once. Default: what the machine has room for", {
      minimum: 1,
    }),
  ),
  attempts: optionalCount("Attempts before an item is blocked. Default: 3"),
  review: optionalText("Who reviews: human, an agent's name, or a command", "WHO"),
  land: optional(
    choice("Where proven work goes; branch is for pull requests", { values: LANDINGS }),
  ),
  expect: optional(
    choice("Lowest verdict that lands, for items with no Expect", { values: PROOF_VERDICTS }),
  ),
  onto: optionalText("Land on this branch instead, for you to review and merge", "BRANCH"),
  push: flag("With a shared plan: land on the remote's trunk"),
  setup: optionalText("Prepares each worktree, such as npm ci", "COMMAND"),
  after: optionalText(
    "Runs on each branch of --land branch, or once at the end of --onto",
    "COMMAND",
  ),
  maxItems: optionalCount("Take no more items than this"),
  timeout: optionalText("Time limit for one attempt. Default: 1h", "TIME"),
  idleTimeout: optionalText("How long an agent may print nothing. Default: 15m", "TIME"),
  until: optionalText("End the run by this time, such as 7:00 or 8h", "TIME"),
  budget: optionalText("Dollars, such as 20, or tokens, such as 2M", "AMOUNT"),
};

export function settingsOf(input: InputOf<typeof settingParams>): Partial<Settings> {
  if (input.sandbox && input.noSandbox) {
    throw usageError("both --sandbox and --no-sandbox are given", "Leave one of them out.");
  }
  const given = Object.entries(input).filter(([key, value]) =>
    key in settingParams && key !== "noSandbox" && value !== ""
  );
  return {
    ...Object.fromEntries(given),
    agent: parsed(["agent", input.agent], (list) => readAgents(list) && list, AGENT_FORMS),
    until: parsed(["end", input.until], (word) => readEnd(word, new Date()) && word, END_FORMS),
    sandbox: input.noSandbox ? false : input.sandbox,
    timeout: parsed(["timeout", input.timeout], readDuration, DURATION_FORMS),
    idleTimeout: parsed(["idle timeout", input.idleTimeout], readDuration, DURATION_FORMS),
    budget: parsed(["budget", input.budget], readBudget, BUDGET_FORMS),
  };
}

/** For a report to show. A command may hold a secret, so the person must put it in again. */
export function flagsOf(input: InputOf<typeof settingParams>): string[] {
  return Object.entries(input).filter(([key, value]) => key in settingParams && value)
    .map(([key, value]) => {
      const word = /^[\w.,:/-]+$/.test(String(value)) ? value : '"…"';
      return `--${kebabCase(key)}${value === true ? "" : ` ${word}`}`;
    });
}

function parsed<T>(
  [name, word]: [string, string | undefined],
  read: (word: string) => T | undefined,
  forms: string,
): T | undefined {
  const value = word === undefined ? undefined : read(word);
  if (word === undefined || value !== undefined) return value;
  throw usageError(`invalid ${name} ${quote(word)}`, `Give ${forms}.`);
}
