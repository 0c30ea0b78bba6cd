import { usageError } from "../base/error.ts";
import { explainError } from "../host/explain_error.ts";
import { errorCode, host } from "../host/mod.ts";
import { type CatalogEntry, envelope, type Operation } from "../operations/operation.ts";
import { parseArguments, splitCommand, UnknownWord } from "./arguments.ts";
import { execute, printJson } from "./execute.ts";
import type { Chapters } from "./help.ts";
import { Terminal } from "./terminal.ts";

/** Runs one command line, and gives its exit code. */
export async function runCli(args: readonly string[], chapters: Chapters): Promise<number> {
  const catalog = Object.values(chapters).flat();
  const out = new Terminal(host.stdout);
  const err = new Terminal(host.stderr);
  const helpFirst = args[0] === "help" ? [...args.slice(1), "--help"] : args;
  const { words, entry, rest } = splitCommand(helpFirst, catalog);
  const command = words.join(" ");
  let operation: Operation | undefined;
  try {
    if (!entry) return await withoutCommand({ words, rest, chapters, out, err });
    operation = (await entry.load()).operation;
    const values = parseArguments(rest, { operation, command });
    if (!values.help) return await execute({ command, operation, values, catalog, out, err });
    const { commandHelp, groupHelp } = await import("./help.ts");
    const members = membersOf(command, catalog);
    out.print(commandHelp(command, operation, out.style));
    if (members.length > 0) out.print(`\n${await groupHelp(command, members, out.style)}`);
    return 0;
  } catch (error) {
    // Whoever was reading has seen enough, as `head` does.
    if (errorCode(error) === "EPIPE") return 0;
    const failure = explainError(error);
    if (operation?.envelope && rest.includes("--json")) {
      printJson(envelope(command, { failure, data: failure.data }));
    } else await printError(error, { command, operation, err });
    return failure.exitCode;
  }
}

async function withoutCommand(
  { words, rest, chapters, out, err }: {
    words: string[];
    rest: string[];
    chapters: Chapters;
    out: Terminal;
    err: Terminal;
  },
): Promise<number> {
  if (words.length === 0 && (rest.includes("--version") || rest.includes("-V"))) {
    out.print((await import("../base/version.ts")).VERSION);
    return 0;
  }
  const catalog = Object.values(chapters).flat();
  const [group, verb] = words;
  const members = membersOf(group, catalog);
  if (group !== undefined && members.length === 0) {
    const known = catalog.flatMap(({ command }) => command?.split(" ")[0] ?? []);
    throw new UnknownWord("command", group, known);
  }
  if (verb !== undefined && verb !== "help") {
    const known = members.map(({ command }) => command!.split(" ")[1]!);
    throw new UnknownWord(`${group} command`, verb, known);
  }
  const { fullOverview, groupHelp, overview } = await import("./help.ts");
  const wasAsked = verb === "help" || rest.includes("--help") || rest.includes("-h");
  const terminal = wasAsked ? out : err;
  if (!wasAsked && rest.length > 0) throw usageError("missing command", "See stepwell --help.");
  terminal.print(
    group
      ? await groupHelp(group, members, terminal.style)
      : rest.includes("--all")
      ? await fullOverview(chapters, terminal.style)
      : overview(terminal.style),
  );
  return wasAsked ? 0 : 2;
}

function membersOf(group: string | undefined, catalog: readonly CatalogEntry[]): CatalogEntry[] {
  return catalog.filter(({ command }) => command?.startsWith(`${group} `));
}

async function printError(
  error: unknown,
  { command, operation, err }: { command: string; operation?: Operation; err: Terminal },
): Promise<void> {
  const { style } = err;
  const failure = explainError(error);
  const lines = [operation?.errorLine?.(failure) ?? `${style.red("error:")} ${failure.message}`];
  if (failure.hint) lines.push(`  ${failure.hint}`);
  if (failure.code === "USAGE") {
    const { suggestion, usageLine } = await import("./help.ts");
    const meant = error instanceof UnknownWord && suggestion(error.word, error.candidates);
    if (meant) lines.push(`  Did you mean ${style.bold(meant)}?`);
    const usage = operation ? usageLine(command, operation) : "stepwell <command> [options]";
    const topic = operation
      ? `${command} `
      : command.includes(" ")
      ? `${command.split(" ")[0]} `
      : "";
    lines.push("", `Usage: ${usage}`, style.dim(`More:  stepwell ${topic}--help`));
  }
  if (host.env("STEPWELL_DEBUG") && error instanceof Error) lines.push(String(error.stack));
  try {
    err.print(lines.join("\n"));
  } catch (error) {
    if (errorCode(error) !== "EPIPE") throw error;
  }
}
