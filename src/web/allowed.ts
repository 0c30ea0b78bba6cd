/** The operations that the page may call. The server enforces this, and the page's types follow it. */
import type { AgentName } from "../agents/clients/mod.ts";
import type { Command, CommandInput } from "../operations/catalog/entries.ts";
import { TRACKING_KEYS } from "../plan/item/field_table.ts";

const WRITE = ["dryRun", "detail", "planId"] as const;
const FIELDS = [
  "title",
  "priority",
  "section",
  "text",
  "append",
  "criteria",
  ...TRACKING_KEYS,
] as const;
const PROJECT = ["name", "description", "status", "startDate", "targetDate"] as const;

/**
 * Each command, with the parameters that it takes here. None names a path, commits, or runs a
 * project's command; and one that an operation gains later stays out until it is listed.
 */
export const ALLOWED = {
  "init": ["locale", "name"],
  "status": ["detail"],
  "backlog": ["priority", "section", "ready", "fields", "limit", "offset"],
  "progress": ["status", "limit", "offset"],
  "show": ["id", "phase"],
  "validate": [],
  "add": ["id", ...FIELDS, ...WRITE],
  "update": ["id", "position", "clear", "ifRaw", "tick", "untick", ...FIELDS, ...WRITE],
  "archive": ["id", "note", "unverified", ...WRITE],
  "done": ["id", "tick", "note", "force", "unverified", ...WRITE],
  "note": ["id", "text", ...WRITE],
  "answer": ["id", "text", ...WRITE],
  "release": ["id", "assignee", "stale", ...WRITE],
  "remove": ["id", "ids", "note", ...WRITE],
  "plan-phase": ["phase", "steps", "goal", "acceptance", ...WRITE],
  "progress-update": ["phase", "step", "status", "note", "unverified", ...WRITE],
  "reopen": ["id", "status", ...WRITE],
  "undo": ["entry", ...WRITE],
  "log": ["id", "since", "by", "limit"],
  "history": ["limit"],
  "repair": ["unverified", ...WRITE],
  "search": ["query", "limit"],
  "graph": ["view", "id"],
  "tag add": ["name", "color", "description", ...WRITE],
  "tag update": ["name", "color", "description", ...WRITE],
  "tag rename": ["name", "to", ...WRITE],
  "tag delete": ["name", ...WRITE],
  "view list": [],
  "view add": ["name", "items", "description", ...WRITE],
  "view update": [
    "name",
    "items",
    "remove",
    "nodes",
    "resetLinks",
    "resetLayout",
    "description",
    ...WRITE,
  ],
  "view rename": ["name", "to", ...WRITE],
  "view delete": ["name", ...WRITE],
  "projects add": [...PROJECT],
  "projects update": ["project", ...PROJECT],
  "projects remove": ["project"],
  "import": ["content", "project", "replace", ...WRITE],
  "export": ["format"],
  "team status": [],
  "team sync": ["settled", "dryRun"],
  "work status": [],
  "work logs": ["id", "tail"],
  "work diff": ["id"],
  "work approve": ["id", "ids", "commit", "dryRun"],
  "work reject": ["id", "reason", "commit", "dryRun"],
  "work stop": [],
  "flow status": [],
  "flow log": ["last"],
  "flow approve-plan": ["total", "expectSeq"],
  "flow block": ["message", "expectSeq"],
  "flow unblock": ["message", "resetRounds", "expectSeq"],
  "pipeline list": ["limit", "offset", "all"],
  "pipeline list-steps": ["run"],
  "pipeline show": ["unit", "run", "full"],
  "pipeline diff": ["runA", "runB", "all"],
  "pipeline snapshot-diff": ["unit", "runA", "runB"],
  "pipeline list-variance": [],
  "pipeline show-variance": ["report"],
  "pipeline proofs": [],
} as const satisfies { [C in Command]?: readonly (keyof CommandInput<C>)[] };

/** The commands that run checks or agents. Those come from the project's files alone. */
export const RUNNABLE = {
  "done": ALLOWED.done,
  "plan": ["goal", "check", "agent", "budget", "dryRun"],
  "work": ["ids", "agent", "review", "onto", "jobs", "budget", "until", "dryRun"],
  "work approve": ["id", "commit", "dryRun"],
} as const satisfies { [C in Command]?: readonly (keyof CommandInput<C>)[] };

/** On the command line these parameters also take a command, so here they take only these names. */
export const CHOICES = {
  agent: ["claude", "codex", "gemini", "opencode"] satisfies AgentName[],
  review: ["human"],
};

export type WebCommand = keyof typeof ALLOWED;
export type WebInput<C extends WebCommand> = InputWith<C, typeof ALLOWED[C][number]>;

export type RunCommand = keyof typeof RUNNABLE;
export type RunInput<C extends RunCommand> = InputWith<C, typeof RUNNABLE[C][number]>;

type InputWith<C extends Command, Key> = Pick<CommandInput<C>, Extract<keyof CommandInput<C>, Key>>;
