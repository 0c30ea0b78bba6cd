import { host } from "../host/mod.ts";
import { createContext } from "../operations/context.ts";
import {
  type CatalogEntry,
  type Context,
  envelope,
  type Operation,
  parseInput,
  SCHEMA_VERSION,
} from "../operations/operation.ts";
import type { Damaged } from "../plan/validate/damage.ts";
import { callingAgent } from "../process/calling_agent.ts";
import { type Flag, flagsOf, previews } from "./arguments.ts";
import { honourNohup, onInterrupt } from "./interrupts.ts";
import type { Terminal } from "./terminal.ts";

/** One command as it was typed, and where its output goes. */
interface Invocation {
  command: string;
  operation: Operation;
  /** From `parseArguments`. */
  values: Record<string, unknown>;
  catalog: readonly CatalogEntry[];
  out: Terminal;
  err: Terminal;
}

/** Runs a command and prints its result. Gives the exit code. */
export async function execute(invocation: Invocation): Promise<number> {
  const { operation, values, out } = invocation;
  const flags = flagsOf(operation);
  const nameOf = (key: string) => `--${flags.find((flag) => flag.key === key)?.name ?? key}`;
  const dryRun = previews(operation) ? values.apply !== "true" : undefined;
  const input = parseInput(
    operation.params,
    { ...await withTextsRead(values, flags), dryRun },
    nameOf,
  );
  honourNohup();
  let result = await runAndPrint(invocation, input);

  const isPending = dryRun && !operation.failure?.(result) &&
    (operation.awaitsApply?.(result) ?? true);
  if (isPending && values.json !== "true") {
    if (!out.isInteractive || !host.stdinIsTerminal()) {
      out.print(out.style.dim("\nPreview only: nothing was written. Add --apply to write it."));
    } else if (await confirm(out)) {
      // The checks that --verify asked for have just run.
      const { planId } = result as { planId?: string };
      result = await runAndPrint(invocation, { ...input, dryRun: false, verify: false, planId });
    } else out.print("Nothing was written.");
  }
  const failure = operation.failure?.(result);
  return failure ? failure.exitCode ?? 1 : 0;
}

async function withTextsRead(
  values: Invocation["values"],
  flags: readonly Flag[],
): Promise<Invocation["values"]> {
  const readsOne = flags.some(({ key, fileFor }) =>
    fileFor && (key in values || [values[fileFor]].flat().includes("-"))
  );
  return readsOne ? await (await import("./long_text.ts")).withLongTexts(values, flags) : values;
}

export function printJson(value: object): void {
  host.stdout.write(`${JSON.stringify(value, undefined, 2)}\n`);
}

async function runAndPrint(
  invocation: Invocation,
  input: Record<string, unknown>,
): Promise<unknown> {
  const { command, operation, values, out, err } = invocation;
  const interrupt = operation.interruptible ? new AbortController() : undefined;
  const stopListening = interrupt && onInterrupt(() => interrupt.abort());
  let result: unknown;
  try {
    result = await operation.run(input, contextOf(invocation, input, interrupt?.signal));
  } finally {
    stopListening?.();
    err.clearTransient();
  }
  if (values.json !== "true") {
    const text = operation.render?.(result, out.style, input);
    if (text) out.print(text);
    for (const damage of (result as Damaged | undefined)?.damage ?? []) {
      err.print(`${err.style.red("damaged plan:")} ${damage}`);
    }
  } else if (operation.envelope) {
    printJson(envelope(command, { data: result, failure: operation.failure?.(result) }));
  } else if (result !== undefined) printJson({ schema: SCHEMA_VERSION, ...result as object });
  return result;
}

function contextOf(
  { operation, values, catalog, out, err }: Invocation,
  input: Record<string, unknown>,
  signal?: AbortSignal,
): Context {
  const rendersText = values.json !== "true";
  return createContext(operation, {
    surface: "cli",
    catalog,
    givenRoot: values.root as string | undefined ?? host.env("STEPWELL_ROOT"),
    mayRunCommands: true,
    agent: callingAgent(),
    detail: rendersText ? "patch" : "diff",
    rendersText,
    signal,
    report({ message, done, total, transient, isOutput, view }) {
      if (view && !rendersText) {
        return out.showScreen(JSON.stringify({ schema: SCHEMA_VERSION, ...view }));
      }
      if (view) return out.showScreen(message + operation.render!(view, out.style, input));
      if (isOutput) return out.print(message);
      if (!transient) return err.print(message);
      const bar = done !== undefined && total
        ? `${err.style.bar(done, total)} ${done}/${total}  `
        : "";
      err.showTransient(bar + message);
    },
  });
}

async function confirm(out: Terminal): Promise<boolean> {
  out.print(`\n${out.style.bold("Apply?")} [y/N] `, "");
  for await (const typed of host.stdin()) {
    return /^\s*(?:y|yes|j|ja)\s*$/i.test(new TextDecoder().decode(typed));
  }
  return false;
}
