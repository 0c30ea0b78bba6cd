/** Runs an operation for the page. */
import { quote, StepwellError } from "../../base/error.ts";
import { createContext } from "../../operations/context.ts";
import { type CatalogEntry, parseInput } from "../../operations/operation.ts";
import { ALLOWED } from "../allowed.ts";

export interface Call {
  command: string;
  given: Record<string, unknown>;
  root: string;
  catalog: readonly CatalogEntry[];
}

export async function callOperation({ command, given, root, catalog }: Call): Promise<unknown> {
  const allowed = new Map<string, readonly string[]>(Object.entries(ALLOWED)).get(command);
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
  const { operation } = await entry.load();
  const context = createContext(operation, {
    surface: "web",
    catalog,
    givenRoot: root,
    cwd: root,
    detail: "patch",
    mayRunCommands: false,
  });
  return await operation.run(parseInput(operation.params, given), context);
}
