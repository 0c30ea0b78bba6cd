/** The user's own settings that keep a client from using stepwell. `setup` never changes them. */
import type { Layer } from "../files/layers.ts";
import { SERVER_NAME, texts } from "../files/settings.ts";

export interface Obstacle {
  message: string;
  fix: string;
  /** Whether the tools still work, and only the brief is missing. */
  isHookOnly?: boolean;
}

/** A setting that can turn a part of stepwell off. */
interface Switch {
  /** Its keys, joined by dots. */
  key: string;
  /** By default, `false` turns it off. */
  isOff?(value: unknown): boolean;
  part?: "server" | "start hook";
  /** The words of the fix that come before the key. */
  remedy?: string;
}

/** For a list of the servers that may not run. */
export const EXCLUSIONS = { isOff: listsServer, remedy: "Take stepwell out of" };

/** The tools without which an agent cannot work through an item. */
export const VITAL_TOOLS = ["backlog_start", "backlog_note", "backlog_done"];

/** For a setting that no other layer can overrule. */
export function offInAny(
  layers: readonly Layer[],
  { key, isOff = (value) => value === false, part = "server", remedy = "Remove" }: Switch,
): Obstacle[] {
  return layers.filter(({ get }) => isOff(get(...key.split(".")))).map(({ path }) => ({
    message: `the setting ${key} turns the ${part} off`,
    fix: `${remedy} ${key} in ${path}.`,
    isHookOnly: part === "start hook",
  }));
}

/** For a setting that the last layer which has it decides. */
export function offInLast(layers: readonly Layer[], setting: Switch): Obstacle[] {
  const having = layers.filter(({ get }) => get(...setting.key.split(".")) !== undefined);
  return offInAny(having.slice(-1), setting);
}

export function turnedOff(fix: string): Obstacle {
  return { message: "you have turned the server off", fix };
}

/** In a rule, `*` stands for any text. */
export function matches(rule: string, name: string): boolean {
  const pattern = rule.replace(/\*+|\W/g, (sign) => sign[0] === "*" ? ".*" : `\\${sign}`);
  return new RegExp(`^${pattern}$`).test(name);
}

export function listsServer(value: unknown): boolean {
  return texts(value).includes(SERVER_NAME);
}

export function ruleEffect(rule: string, action: "deny" | "ask", tools: readonly string[]): string {
  const which = tools.length === VITAL_TOOLS.length ? "the tools" : tools.join(" and ");
  const effect = action === "deny" ? `forbids ${which}` : `makes ${which} ask first`;
  return `the rule ${JSON.stringify(rule)} ${effect}`;
}

export function isTrue(value: unknown): boolean {
  return value === true;
}
