/**
 * Writes the library's input types from the operations' parameters. JSR and `deno pack` cannot
 * publish a type that is inferred from values, and written types can carry the descriptions.
 */
import { CATALOG } from "../../src/catalog/mod.ts";
import type { JsonSchema, Params } from "../../src/operations/params.ts";
import * as shared from "../../src/operations/plan_params.ts";

/** The command behind each method of `Project` that takes an object. */
const METHODS = {
  InitInput: ["init", "init"],
  StatusInput: ["status", "status"],
  BacklogInput: ["backlog", "backlog"],
  ProgressInput: ["progress", "progress"],
  AddInput: ["add", "add"],
  UpdateInput: ["update", "update"],
  StartInput: ["start", "start"],
  NoteInput: ["note", "note"],
  DoneInput: ["done", "done"],
  RemoveInput: ["remove", "remove"],
  ArchiveInput: ["archive", "archive"],
  PlanPhaseInput: ["planPhase", "plan-phase"],
  ProgressUpdateInput: ["updateProgress", "progress-update"],
};

const BASES: Record<string, [string, Params]> = {
  PageInput: ["Pages through a list.", shared.pageParams],
  WriteInput: ["What every write takes.", { ...shared.writeParams, ...shared.commitParams }],
  ProofInput: ["What a write takes that can call an item done.", shared.proofParams],
  TrackingInput: [
    "The fields that track work. In an update, an empty value clears the field.",
    shared.trackingParams,
  ],
};

const CHOICES: Record<string, [string, JsonSchema]> = {
  PriorityInput: ["A priority, as its icon or its name.", shared.priority("").json],
  StepStatusInput: ["A step's status, as its icon or its name.", shared.stepStatus("").json],
};

/** The types that a tool's schema, which has no unions, cannot state. */
const UNIONS: Record<string, string> = {
  "UpdateInput.position": '"top" | "bottom" | number',
  "ProgressUpdateInput.step": "string | readonly string[]",
};

export const INPUTS_PATH = new URL("../../src/library/inputs.ts", import.meta.url);

export async function libraryInputs(): Promise<string> {
  const parts = [
    "// Written from the operations' parameters by `deno task reference`. Do not edit.\n" +
    "// deno-fmt-ignore-file",
    ...Object.entries(CHOICES).map(([name, [about, json]]) =>
      `/** ${about} */\nexport type ${name} = ${unionOf(json.enum!)};`
    ),
    ...Object.entries(BASES).map(([name, [about, params]]) => declaration(name, about, params)),
  ];
  for (const [name, [method, command]] of Object.entries(METHODS)) {
    const { params } = (await CATALOG.find((entry) => entry.command === command)!.load()).operation;
    const bases = Object.keys(BASES).filter((base) =>
      Object.keys(BASES[base]![1]).every((key) => key in params)
    );
    parts.push(declaration(name, `The input of \`Project.${method}\`.`, params, bases));
  }
  return `${parts.join("\n\n")}\n`;
}

function declaration(name: string, about: string, params: Params, bases: string[] = []): string {
  const members = Object.entries(params)
    .filter(([, param]) => !param.hidden && param !== shared.structured)
    .filter(([key]) => !bases.some((base) => key in BASES[base]![1]))
    .flatMap(([key, { json, isOptional }]) => {
      const type = UNIONS[`${name}.${key}`] ?? typeOf(json);
      const member = `  ${key}${isOptional ? "?" : ""}: ${type};`;
      return json.description ? [`  /** ${json.description} */`, member] : [member];
    });
  const heritage = bases.length > 0 ? ` extends ${bases.join(", ")}` : "";
  return [`/** ${about} */`, `export interface ${name}${heritage} {`, ...members, "}"].join("\n");
}

function typeOf({ type, enum: values, items, properties, required }: JsonSchema): string {
  if (values) return choiceOf(values);
  if (items) return items.enum ? `readonly (${typeOf(items)})[]` : `readonly ${typeOf(items)}[]`;
  if (!properties) return type === "integer" ? "number" : type;
  const members = Object.entries(properties).map(([key, json]) =>
    `${key}${required?.includes(key) ? "" : "?"}: ${typeOf(json)}`
  );
  return `{ ${members.join("; ")} }`;
}

function choiceOf(values: readonly string[]): string {
  for (const [name, [, { enum: named = [] }]] of Object.entries(CHOICES)) {
    if (!named.every((value) => values.includes(value))) continue;
    const others = values.filter((value) => !named.includes(value));
    return others.length > 0 ? `${name} | ${unionOf(others)}` : name;
  }
  return unionOf(values);
}

function unionOf(values: readonly string[]): string {
  return values.map((value) => JSON.stringify(value)).join(" | ");
}
