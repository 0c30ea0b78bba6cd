import { usageError } from "../base/error.ts";
import { host } from "../host/mod.ts";
import { readInput } from "../host/read_input.ts";
import type { Flag } from "./arguments.ts";

/** The values, with the text that `--NAME -` or `--NAME-file FILE` stands for in its place. */
export async function withLongTexts(
  values: Record<string, unknown>,
  flags: readonly Flag[],
): Promise<Record<string, unknown>> {
  const filled = { ...values };
  let hasReadStdin = false;
  const read = async (file: string) => {
    if (file === "-" && hasReadStdin) {
      throw usageError("stdin can give only one value", "Put the other one in a file.");
    }
    hasReadStdin ||= file === "-";
    const { name, text } = await readInput(file, host.cwd());
    // A pipe that broke gives nothing, and that would erase the text.
    if (text.trim() === "") {
      throw usageError(`${name} is empty`, "Give the text there, or as the value.");
    }
    return text.replace(/^\uFEFF/, "");
  };
  for (const { name, key, fileFor } of flags) {
    if (fileFor === undefined) continue;
    const { repeats, name: plain } = flags.find((flag) => flag.key === fileFor)!;
    const texts: string[] = [];
    for (const text of [values[fileFor] ?? []].flat() as string[]) {
      texts.push(text === "-" ? await read(text) : text);
    }
    for (const file of [values[key] ?? []].flat() as string[]) texts.push(await read(file));
    if (texts.length > 1 && !repeats) {
      throw usageError(`both --${plain} and --${name} were given`, "Give one of them.");
    }
    filled[fileFor] = repeats && texts.length > 0 ? texts : texts[0];
  }
  return filled;
}
