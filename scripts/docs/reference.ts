/** Writes docs/reference.md from the definitions of the operations and of the codes. */
import { join } from "pathe";
import { CATALOG, CHAPTERS } from "../../src/catalog/mod.ts";
import { flagsOf } from "../../src/cli/arguments.ts";
import { flagDescription, flagLabel, usageLine } from "../../src/cli/help.ts";
import { listTemplates } from "../../src/mcp/resources.ts";
import { describeTool } from "../../src/mcp/tools.ts";
import { type CatalogEntry, TOOL_SETS } from "../../src/operations/operation.ts";
import { CODES } from "../../src/plan/validate/codes.ts";
import { INPUTS_PATH, libraryInputs } from "./library_inputs.ts";

export const REFERENCE_PATH: string = join(import.meta.dirname!, "../../docs/reference.md");

/** Explained once, above the commands. */
const COMMON_FLAGS = [
  "root",
  "json",
  "help",
  "apply",
  "detail",
  "plan-id",
  "commit",
  "commit-message",
];

const INTRODUCTION = `<!-- deno-fmt-ignore-file -->

# Reference

Generated from the definitions by \`deno task reference\`.
[Commands](#commands) · [MCP tools](#mcp-tools) · [MCP resources](#mcp-resources) · [Codes](#codes) · [Environment](#environment)

## Commands

Write a value as \`--flag value\` or \`--flag=value\`. Of a repeated flag the last counts, unless it is marked repeatable. Lists of names or IDs also take commas. These flags are not repeated below:

| Flag | Meaning |
|---|---|
| \`--root DIR\` | The project's folder. By default the nearest one upward that holds a plan. |
| \`--json\` | Print one JSON object, with \`"schema": 2\` first. |
| \`-y, --apply\` | Write. Without it a write shows a preview, which on a terminal ends in a question. |
| \`--detail LEVEL\` | How a preview shows each file: \`patch\` (hunks), \`summary\` (line counts) or \`diff\` (one hunk and both whole texts, the default in JSON). |
| \`--plan-id ID\` | Apply only if the changes are still those of the preview with this \`planId\`. |
| \`--commit\`, \`--commit-message TEXT\` | After a write to the plan, [commit its files](git.md). |

The exit code is 0 for success and for a preview, 1 for findings or a refusal, and 2 for a mistake in the call. [Flow](flow.md) has more.

Priorities are also written \`red orange yellow green blue\`, \`kritisch hoch mittel niedrig\` or \`p1\` to \`p5\`, and a running step \`wip\`.`;

const TOOLS = `## MCP tools

\`stepwell mcp --tools SET,…\` picks the sets; the default is \`plan\`. A tool takes its command's flags in camel case, with \`dryRun: false\` for \`--apply\`. Parameters in bold are required.

- \`root\` is optional. It falls back to \`--root\`, \`STEPWELL_ROOT\`, the client's roots, and then the working folder.
- A list or a boolean may come as JSON text, and \`null\` counts as left out. Unknown arguments are named in \`ignoredArguments\`.
- \`structured: true\` repeats the result as \`structuredContent\`.
- With \`mcp --detail patch\`, previews are hunks, \`docs_status\` is short, and \`backlog_list\` leaves out bodies unless \`fields\` asks for them.
- A reply keeps below 60,000 characters. Past that a preview drops \`before\` and \`after\`, a list ends with \`nextOffset\`, and a \`notice\` says so.
- In a list, \`blockedBy\` holds the nearest blockers only, once all lists together would pass a million IDs. \`backlog_show\` gives them all.`;

const ENVIRONMENT = `## Environment

| Variable | Effect |
|---|---|
| \`STEPWELL_ROOT\` | The default for \`--root\`. |
| \`STEPWELL_LOCK_TIMEOUT\` | How many seconds a write waits for the lock; 30 by default. |
| \`STEPWELL_CONFIG_DIR\` | Where the list of projects is kept, instead of the system's folder for settings. |
| \`STEPWELL_DEBUG\` | Print the stack of an error. |
| \`NO_COLOR\`, \`FORCE_COLOR\` | Turn colours off, or on in a pipe. |`;

export async function reference(): Promise<string> {
  const parts = [INTRODUCTION];
  for (const [heading, entries] of Object.entries(CHAPTERS)) {
    const commands = entries.filter(({ command, hidden }) => command && !hidden);
    parts.push(`### ${heading}`, ...await Promise.all(commands.map(commandSection)));
  }
  const tools = TOOL_SETS.flatMap((set) => CATALOG.filter(({ tool }) => tool?.set === set));
  parts.push(
    TOOLS,
    table(["Tool", "Set", "Does", "Parameters"], await Promise.all(tools.map(toolRow))),
    "## MCP resources",
    "Percent-encode `{root}` and `{phase}` as one segment each.",
    table(
      ["URI", "Gives"],
      listTemplates().map((one) => [code(one.uriTemplate), one.description ?? ""]),
    ),
    "## Codes",
    "A finding makes `validate` fail, and a warning does not. Either can be [accepted](format.md#accepting-a-finding).",
    table(
      ["Code", "Kind", "Reported when", "What to do"],
      Object.entries(CODES).map((
        [name, { severity, meaning, hint }],
      ) => [code(name), severity, meaning, hint]),
    ),
    ENVIRONMENT,
  );
  return `${parts.join("\n\n")}\n`;
}

async function commandSection({ command, load }: CatalogEntry): Promise<string> {
  const { operation } = await load();
  const flags = flagsOf(operation).filter(({ name, hidden }) =>
    !hidden && !COMMON_FLAGS.includes(name)
  );
  return [
    `#### ${command}`,
    code(usageLine(command!, operation)),
    [operation.summary, operation.details].filter(Boolean).join(" "),
    flags.length > 0 &&
    table(["Flag", "Meaning"], flags.map((flag) => [code(flagLabel(flag)), flagDescription(flag)])),
    ["```sh", ...operation.examples, "```"].join("\n"),
  ].filter(Boolean).join("\n\n");
}

async function toolRow(entry: CatalogEntry): Promise<string[]> {
  const { tool, load } = entry;
  const { description = "", inputSchema } = describeTool(entry, (await load()).operation, {
    mayRunCommands: false,
  });
  const names = Object.keys(inputSchema.properties ?? {}).filter((name) => name !== "root")
    .map((name) => inputSchema.required?.includes(name) ? `**${name}**` : name);
  return [code(tool!.name), tool!.set, description, names.join(", ")];
}

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]) =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}

function code(text: string): string {
  return `\`${text}\``;
}

if (import.meta.main) {
  await Deno.writeTextFile(REFERENCE_PATH, await reference());
  await Deno.writeTextFile(INPUTS_PATH, await libraryInputs());
}
