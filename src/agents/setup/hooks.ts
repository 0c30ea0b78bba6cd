/** The hooks that give an agent the brief. Claude Code, Codex and Gemini CLI keep them in one shape. */
import { isObject } from "../../base/json.ts";
import { shellWord } from "../../process/shell_word.ts";
import type { Hook } from "../clients/client.ts";
import { valueAt, withElement, without, withValue } from "../files/json.ts";
import { isWrapped } from "./launcher.ts";
import type { Addition, TextFile } from "../files/settings.ts";

/** What follows the words that start stepwell. */
const HOOK_ARGUMENTS = / brief --hook\b.*$/;

export function hookGroup({ matcher, flags }: Hook, launcher: readonly string[]) {
  const command = `${hookLauncher(launcher)} brief ${flags}`;
  return { ...matcher && { matcher }, hooks: [{ type: "command", command }] };
}

/** Without a launcher, a hook that is there keeps its own. */
export function hookAddition(hook: Hook, launcher?: readonly string[]): Addition {
  return {
    description: hook.description,
    add(file) {
      const found = findHook(file, hook);
      if (!found) {
        return withElement(file, ["hooks", hook.event], hookGroup(hook, launcher ?? ["stepwell"]));
      }
      if (!launcher || isComposed(found.command)) return file.text;
      const command = hookLauncher(launcher) + HOOK_ARGUMENTS.exec(found.command)![0];
      if (command === found.command) return file.text;
      return withValue(file, [...found.group, "hooks", found.place, "command"], command);
    },
    remove(file) {
      const found = findHook(file, hook);
      if (!found || isComposed(found.command)) return file.text;
      return without(file, found.isAlone ? found.group : [...found.group, "hooks", found.place]);
    },
  };
}

/** Whether the user has built the hook into a command of their own. */
export function isUsersOwn(file: TextFile, hook: Hook): boolean {
  return isComposed(findHook(file, hook)?.command ?? "");
}

function isComposed(command: string): boolean {
  // A path that `shellWord` has quoted may hold any character.
  const bare = command.replace(/'[^']*'/g, (quoted) => quoted.replace(/[^\w./]/g, ""));
  return /[;&|$`\n]/.test(bare) || isWrapped(bare.split(" "));
}

function hookLauncher(launcher: readonly string[]): string {
  // Left alone, npx asks the registry for a newer version at every start.
  const words = launcher[0] === "npx" ? launcher.toSpliced(1, 0, "--prefer-offline") : launcher;
  return words.map(shellWord).join(" ");
}

function findHook(file: TextFile, { event }: Hook) {
  const path = ["hooks", event];
  for (const [index, group] of (valueAt<unknown[]>(file, path, "array") ?? []).entries()) {
    const hooks = isObject(group) && Array.isArray(group.hooks) ? group.hooks : [];
    const place = hooks.findIndex((hook) => HOOK_ARGUMENTS.test(hook?.command));
    if (place < 0) continue;
    const command: string = hooks[place].command;
    return { group: [...path, index], place, command, isAlone: hooks.length === 1 };
  }
  return undefined;
}
