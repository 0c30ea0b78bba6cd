/** What `setup` adds to a client's JSON settings besides the server: permissions and the hook. */
import { isObject } from "../../base/json.ts";
import { shellWord } from "../../process/shell_word.ts";
import { type JsonPath, valueAt, withElement, without, withValue } from "./json_edits.ts";
import { isWrapped } from "./launcher.ts";
import type { Addition, TextFile } from "./settings.ts";

const START_HOOKS = ["hooks", "SessionStart"];
/** What follows the words that start stepwell. */
const HOOK_ARGUMENTS = / brief --hook\b.*$/;

/** A text in a list, such as a rule among those that allow something. */
export function listed(description: string, path: JsonPath, value: string): Addition {
  const placeIn = (file: TextFile) => valueAt<unknown[]>(file, path, "array")?.indexOf(value) ?? -1;
  return {
    description,
    add: (file) => placeIn(file) < 0 ? withElement(file, path, value) : file.text,
    remove: (file) => placeIn(file) < 0 ? file.text : without(file, [...path, placeIn(file)]),
  };
}

/** The settings of a hook without a matcher, which so also runs after a resume or a compaction. */
export function hookGroup(launcher: readonly string[]) {
  return { hooks: [{ type: "command", command: `${hookLauncher(launcher)} brief --hook` }] };
}

/** Claude Code, Codex and Gemini CLI all keep their hooks in this shape. */
export function startHook(launcher?: readonly string[]): Addition {
  return {
    description: "start hook",
    add(file) {
      const found = findHook(file);
      if (!found) return withElement(file, START_HOOKS, hookGroup(launcher ?? ["stepwell"]));
      if (!launcher || isComposed(found.command)) return file.text;
      const command = hookLauncher(launcher) + HOOK_ARGUMENTS.exec(found.command)![0];
      if (command === found.command) return file.text;
      return withValue(file, [...found.group, "hooks", found.place, "command"], command);
    },
    remove(file) {
      const found = findHook(file);
      if (!found || isComposed(found.command)) return file.text;
      return without(file, found.isAlone ? found.group : [...found.group, "hooks", found.place]);
    },
  };
}

/** Whether the user has built the start hook into a command of their own. */
export function hasOwnHook(file: TextFile): boolean {
  return isComposed(findHook(file)?.command ?? "");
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

function findHook(file: TextFile) {
  for (const [index, group] of (valueAt<unknown[]>(file, START_HOOKS, "array") ?? []).entries()) {
    const hooks = isObject(group) && Array.isArray(group.hooks) ? group.hooks : [];
    const place = hooks.findIndex((hook) => HOOK_ARGUMENTS.test(hook?.command));
    if (place < 0) continue;
    const command: string = hooks[place].command;
    return { group: [...START_HOOKS, index], place, command, isAlone: hooks.length === 1 };
  }
  return undefined;
}
