/** The user's own settings that keep a client from using stepwell. `setup` never changes them. */
import { isObject } from "../../base/json.ts";
import { realPath } from "../../host/links.ts";
import { join } from "../../host/path.ts";
import { type ClientName, CLIENTS } from "./clients.ts";
import { SERVER_NAME, texts } from "../files/settings.ts";
import { claudeStateFile, type Layer, readLayer, USER_FOLDERS } from "../files/settings_layers.ts";

export interface Obstacle {
  message: string;
  fix: string;
  /** Whether the tools still work, and only the brief is missing. */
  isHookOnly?: boolean;
}

const SERVER_OFF = "turns the server off";
const HOOK_OFF = "turns the start hook off";
const TAKE_OUT = "Take stepwell out of";
/** The tools without which an agent cannot work through an item. */
const VITAL_TOOLS = ["backlog_start", "backlog_note", "backlog_done"];

export function obstacles(root: string, name: ClientName): Obstacle[] {
  return FINDERS[name]?.((path) => readLayer(root, path), root) ?? [];
}

/** Each lists its layers from the weakest to the strongest. */
const FINDERS: {
  [Name in ClientName]?: (read: (path: string) => Layer, root: string) => Obstacle[];
} = {
  claude(read, root) {
    const own = join(USER_FOLDERS.claude(), "settings.json");
    const layers = [own, ".claude/settings.json", ".claude/settings.local.json"].map(read);
    const declined = read(claudeStateFile()).get("projects", realPath(root), "disabledMcpServers");
    return [
      ...inAny(layers, "disabledMcpjsonServers", listsServer, [SERVER_OFF, TAKE_OUT]),
      ...listsServer(declined) ? [turnedOff("Enable it under /mcp in Claude Code.")] : [],
      ...layers.flatMap(claudeRules),
      ...inAny(layers, "disableAllHooks", (value) => value === true, [HOOK_OFF, "Remove"]),
    ];
  },
  codex(read) {
    const layers = [join(USER_FOLDERS.codex(), "config.toml"), ...CLIENTS.codex.settings].map(read);
    return [
      ...inLast(layers, `mcp_servers.${SERVER_NAME}.enabled`, isFalse, [SERVER_OFF, "Remove"]),
      ...inLast(layers, "features.hooks", isFalse, [HOOK_OFF, "Remove"]),
    ];
  },
  gemini(read) {
    const own = (name: string) => join(USER_FOLDERS.gemini(), name);
    const layers = [own("settings.json"), ...CLIENTS.gemini.settings].map(read);
    const omitsServer = (value: unknown) => texts(value).length > 0 && !listsServer(value);
    const isOff = isFalse(read(own("mcp-server-enablement.json")).get(SERVER_NAME, "enabled"));
    return [
      ...inAny(layers, "mcp.excluded", listsServer, [SERVER_OFF, TAKE_OUT]),
      ...inLast(layers, "mcp.allowed", omitsServer, [SERVER_OFF, "Add stepwell to"]),
      ...isOff ? [turnedOff(`Run \`gemini mcp enable ${SERVER_NAME}\`.`)] : [],
      ...inLast(layers, "hooksConfig.enabled", isFalse, [HOOK_OFF, "Remove"]),
    ];
  },
  opencode(read) {
    const { settings } = CLIENTS.opencode;
    const layers = [...settings.map((name) => join(USER_FOLDERS.opencode(), name)), ...settings]
      .map(read);
    return [
      ...inLast(layers, `mcp.${SERVER_NAME}.enabled`, isFalse, [SERVER_OFF, "Remove"]),
      ...opencodeRules(layers),
    ];
  },
  cursor: (read) =>
    inAny(
      CLIENTS.cursor.settings.map(read),
      `mcpServers.${SERVER_NAME}.disabled`,
      (value) => value === true,
      [SERVER_OFF, "Remove"],
    ),
};

/** A rule that denies or asks wins over any that allows, in whichever file. */
function claudeRules({ path, get }: Layer): Obstacle[] {
  const server = `mcp__${SERVER_NAME}`;
  return (["deny", "ask"] as const).flatMap((action) =>
    texts(get("permissions", action)).flatMap((rule) => {
      const tools = VITAL_TOOLS
        .filter((tool) => rule === server || matches(rule, `${server}__${tool}`));
      const fix = `Take it out of permissions.${action} in ${path}.`;
      return tools.length > 0 ? [{ message: ruleEffect(rule, action, tools), fix }] : [];
    })
  );
}

/**
 * The last rule that matches a tool decides. A rule that a stronger file repeats keeps its first
 * place in the order, and the older `tools` come before all of `permission`.
 */
function opencodeRules(layers: readonly Layer[]): Obstacle[] {
  const rules = new Map<string, { action: unknown; key: string; path: string }>();
  for (const key of ["tools", "permission"]) {
    for (const { path, get } of layers) {
      const value = get(key) ?? {};
      for (const [rule, given] of Object.entries(isObject(value) ? value : { "*": value })) {
        const action = given === false ? "deny" : isObject(given) ? given["*"] : given;
        rules.set(rule, { action, key, path });
      }
    }
  }
  const decisive = (tool: string) =>
    [...rules.keys()].findLast((rule) => matches(rule, `${SERVER_NAME}_${tool}`));
  return [...rules].flatMap(([rule, { action, key, path }]) => {
    const tools = VITAL_TOOLS.filter((tool) => decisive(tool) === rule);
    if (tools.length === 0 || (action !== "deny" && action !== "ask")) return [];
    const allowing = `"${SERVER_NAME}_*": ${key === "tools" ? "true" : '"allow"'}`;
    const fix = rule.startsWith(SERVER_NAME)
      ? `Take it out of ${key} in ${path}.`
      : `Put ${allowing} last in ${key} in ${path}.`;
    return [{ message: ruleEffect(rule, action, tools), fix }];
  });
}

function ruleEffect(rule: string, action: "deny" | "ask", tools: readonly string[]): string {
  const which = tools.length === VITAL_TOOLS.length ? "the tools" : tools.join(" and ");
  const effect = action === "deny" ? `forbids ${which}` : `makes ${which} ask first`;
  return `the rule ${JSON.stringify(rule)} ${effect}`;
}

/** For a setting that no other layer can overrule. `remedy` is followed by the setting's name. */
function inAny(
  layers: readonly Layer[],
  key: string,
  blocks: (value: unknown) => boolean,
  [effect, remedy]: [string, string],
): Obstacle[] {
  return layers.filter(({ get }) => blocks(get(...key.split(".")))).map(({ path }) => ({
    message: `the setting ${key} ${effect}`,
    fix: `${remedy} ${key} in ${path}.`,
    isHookOnly: effect === HOOK_OFF,
  }));
}

/** For a setting that the strongest layer which has it decides. */
const inLast: typeof inAny = (layers, key, ...rest) =>
  inAny(layers.filter(({ get }) => get(...key.split(".")) !== undefined).slice(-1), key, ...rest);

function turnedOff(fix: string): Obstacle {
  return { message: "you have turned the server off", fix };
}

/** In a rule, `*` stands for any text. */
function matches(rule: string, name: string): boolean {
  const pattern = rule.replace(/\*+|\W/g, (sign) => sign[0] === "*" ? ".*" : `\\${sign}`);
  return new RegExp(`^${pattern}$`).test(name);
}

function listsServer(value: unknown): boolean {
  return texts(value).includes(SERVER_NAME);
}

function isFalse(value: unknown): boolean {
  return value === false;
}
