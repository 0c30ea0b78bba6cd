/** The user's own settings that keep a client from using stepwell. `setup` never changes them. */
import { isObject } from "../../base/json.ts";
import { type ClientName, CLIENTS } from "./clients.ts";
import { valueAt } from "./json_edits.ts";
import { chosenFile, fileAt, type PresentEntry } from "./server_entry.ts";
import { SERVER_NAME, unlessRefused } from "./settings.ts";

export interface Obstacle {
  message: string;
  fix: string;
  /** Whether the tools still work, and only the brief is missing. */
  isHookOnly?: boolean;
}

interface Switch {
  key: string;
  blocks(value: unknown): boolean;
  effect: string;
  /** What to do with the key, in words that its name follows. */
  remedy: string;
}

const TURNS_OFF = "turns the server off";
const NO_HOOK = "turns the start hook off";
const TAKE_OUT = "Take stepwell out of";
const WHOLE_SERVER = [`mcp__${SERVER_NAME}`, `mcp__${SERVER_NAME}__*`];

const lists = (...names: string[]) => (value: unknown) =>
  Array.isArray(value) && names.some((name) => value.includes(name));

const CLAUDE: Switch[] = [
  {
    key: "disabledMcpjsonServers",
    blocks: lists(SERVER_NAME),
    effect: TURNS_OFF,
    remedy: TAKE_OUT,
  },
  {
    key: "permissions.deny",
    blocks: lists(...WHOLE_SERVER),
    effect: "forbids the tools",
    remedy: TAKE_OUT,
  },
  {
    key: "permissions.ask",
    blocks: lists(...WHOLE_SERVER),
    effect: "makes each tool ask first",
    remedy: TAKE_OUT,
  },
  { key: "disableAllHooks", blocks: (value) => value === true, effect: NO_HOOK, remedy: "Remove" },
];

const SWITCHES: { [Name in ClientName]?: Record<string, Switch[]> } = {
  // Claude Code records in the local file that its user has declined a server.
  claude: { ".claude/settings.json": CLAUDE, ".claude/settings.local.json": CLAUDE },
  gemini: {
    ".gemini/settings.json": [
      { key: "mcp.excluded", blocks: lists(SERVER_NAME), effect: TURNS_OFF, remedy: TAKE_OUT },
      {
        key: "mcp.allowed",
        blocks: (value) => Array.isArray(value) && value.length > 0 && !value.includes(SERVER_NAME),
        effect: TURNS_OFF,
        remedy: "Add stepwell to",
      },
    ],
  },
};

export function obstacles(root: string, name: ClientName, entry: PresentEntry = {}): Obstacle[] {
  const found: Obstacle[] = Object.entries(SWITCHES[name] ?? {}).flatMap(([path, switches]) => {
    const settings = unlessRefused(() => valueAt(fileAt(root, path), []), undefined);
    return switches.filter(({ key, blocks }) => blocks(valueOf(settings, key)))
      .map(({ key, effect, remedy }) => ({
        message: `the setting ${key} ${effect}`,
        fix: `${remedy} ${key} in ${path}.`,
        isHookOnly: effect === NO_HOOK,
      }));
  });
  if (entry.enabled === false || entry.disabled === true) {
    const fix = `Turn it on in ${chosenFile(root, CLIENTS[name].settings)}.`;
    found.push({ message: "the entry is turned off", fix });
  }
  return found;
}

function valueOf(settings: unknown, key: string): unknown {
  return key.split(".").reduce(
    (value, part) => isObject(value) ? value[part] : undefined,
    settings,
  );
}
