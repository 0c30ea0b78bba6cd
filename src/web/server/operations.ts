/** The operations that the page may call. */
import { quote, StepwellError } from "../../base/error.ts";
import { createContext } from "../../operations/context.ts";
import { type CatalogEntry, parseInput } from "../../operations/operation.ts";

const WRITE = "dryRun detail planId";
const FIELDS = "title priority section text status assignee due tags dependsOn parent check append";
const PROJECT = "name description status startDate targetDate";

/**
 * Each command, with the parameters that it takes here. None names a path, commits, or runs a
 * project's command; and one that an operation gains later stays out until it is listed.
 */
export const ALLOWED: ReadonlyMap<string, string> = new Map(Object.entries({
  "init": "locale name",
  "status": "detail",
  "backlog": "priority section ready fields limit offset",
  "progress": "status limit offset",
  "show": "id phase",
  "validate": "",
  "add": `id ${FIELDS} ${WRITE}`,
  "update": `id position clear ifRaw ${FIELDS} ${WRITE}`,
  "archive": `id note unverified ${WRITE}`,
  "remove": `id note ${WRITE}`,
  "plan-phase": `phase steps goal acceptance ${WRITE}`,
  "progress-update": `phase step status note unverified ${WRITE}`,
  "reopen": `id status ${WRITE}`,
  "undo": `entry ${WRITE}`,
  "history": "limit",
  "repair": `unverified ${WRITE}`,
  "search": "query limit",
  "graph": "view id",
  "tag add": `name color description ${WRITE}`,
  "tag update": `name color description ${WRITE}`,
  "tag rename": `name to ${WRITE}`,
  "tag delete": `name ${WRITE}`,
  "view list": "",
  "view add": `name items description ${WRITE}`,
  "view update": `name items remove description ${WRITE}`,
  "view rename": `name to ${WRITE}`,
  "view delete": `name ${WRITE}`,
  "projects add": PROJECT,
  "projects update": `project ${PROJECT}`,
  "projects remove": "project",
  "import": `content project replace ${WRITE}`,
  "export": "format",
  "flow status": "",
  "flow log": "last",
  "flow approve-plan": "total expectSeq",
  "flow block": "message expectSeq",
  "flow unblock": "message resetRounds expectSeq",
  "pipeline list": "limit offset",
  "pipeline list-steps": "run",
  "pipeline show": "unit run",
  "pipeline diff": "runA runB all",
  "pipeline snapshot-diff": "unit runA runB",
  "pipeline list-variance": "",
  "pipeline show-variance": "report",
  "pipeline proofs": "",
}));

export interface Call {
  command: string;
  given: Record<string, unknown>;
  root: string;
  catalog: readonly CatalogEntry[];
}

export async function callOperation({ command, given, root, catalog }: Call): Promise<unknown> {
  const allowed = ALLOWED.get(command)?.split(" ");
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
