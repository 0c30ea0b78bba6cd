/** Runs an operation for the page. */
import { quote, StepwellError } from "../../base/error.ts";
import { isObject } from "../../base/json.ts";
import { host } from "../../host/mod.ts";
import { createContext } from "../../operations/context.ts";
import { type CatalogEntry, type Context, parseInput } from "../../operations/operation.ts";
import { isName, PIPELINE_FILE } from "../../pipeline/layout.ts";
import { historyPath } from "../../store/journal/history.ts";
import { ALLOWED, CHOICES, RUNNABLE } from "../allowed.ts";

export interface Call {
  command: string;
  given: Record<string, unknown>;
  root: string;
  catalog: readonly CatalogEntry[];
  /** For `undo`: the receipt of the write that is meant. */
  receipt?: string;
  /** Present if it may be one of those that run the project's commands. */
  controls?: Pick<Context, "signal" | "report" | "onPrint">;
}

export async function callOperation(
  { command, given, root, catalog, receipt, controls }: Call,
): Promise<unknown> {
  const commands = Object.entries(controls ? RUNNABLE : ALLOWED);
  const allowed = new Map<string, readonly string[]>(commands).get(command);
  const entry = catalog.find((entry) => entry.command === command);
  if (!allowed || !entry) {
    throw new StepwellError("NOT_FOUND", `the workspace has no operation ${quote(command)}`, {
      hint: "Run it on the command line.",
    });
  }
  const refused = Object.keys(given).find((name) => !allowed.includes(name));
  if (refused !== undefined) {
    throw new StepwellError("FORBIDDEN", `the workspace does not pass on ${quote(refused)}`, {
      hint: `Leave it out, or run \`stepwell ${command}\` on the command line.`,
    });
  }
  refuseCommands(given);
  if (controls) refuseCheckCommands(given);
  const { operation } = await entry.load();
  const context = createContext(operation, {
    surface: "web",
    catalog,
    givenRoot: root,
    cwd: root,
    detail: "patch",
    mayRunCommands: !!controls,
    ...controls,
  });
  if (receipt && receipt !== receiptOf(context, Number(given.entry))) {
    throw new StepwellError("UNKNOWN_ENTRY", "the history no longer holds that change", {
      hint: "Older states are in git.",
    });
  }
  const result = await operation.run(parseInput(operation.params, given), context);
  if (!isObject(result) || typeof result.entry !== "number") return result;
  return { ...result, receipt: receiptOf(context, result.entry) };
}

function refuseCommands(given: Call["given"]): void {
  for (const [name, choices] of Object.entries<readonly unknown[]>(CHOICES)) {
    if (given[name] === undefined || choices.includes(given[name])) continue;
    throw new StepwellError("FORBIDDEN", `the workspace takes no command as ${quote(name)}`, {
      hint: `Choose ${choices.join(", ")}, or put the command into .stepwell/work.yaml.`,
    });
  }
}

function refuseCheckCommands({ check = [] }: Call["given"]): void {
  if ([check].flat().every((entry) => typeof entry === "string" && isName(entry))) return;
  throw new StepwellError("FORBIDDEN", 'the workspace takes no command as "check"', {
    hint: `Name a step of ${PIPELINE_FILE}.`,
  });
}

/** Entries count from 1 again once the history is deleted, as `git clean -x` does. */
function receiptOf({ planRoot }: Context, entry: number): string | undefined {
  return host.stat(historyPath(planRoot, entry))?.signature;
}
