/** Works out what a checkout offers to its callers. */
import { Project, run } from "../../tests/support/project.ts";
import type { Checkout } from "./checkout.ts";
import { type Facts, keyPaths, note, REQUIRED } from "./facts.ts";
import { resultKeys } from "./results.ts";
import { unpackStored } from "./stored.ts";

/** Each part is recorded in a file of its name. `stored` is the folder of a stored project. */
export const PARTS: Record<string, (checkout: Checkout, stored: string) => Promise<Facts>> = {
  commands,
  mcp,
  library,
  web,
  results: resultKeys,
};

const PAGES = ["", "board", "graph", "plan", "flow", "runs"];
const READS = ["workspace", "board", "board?project=all", "phases"];
/** No parameter takes this, so a request that carries it runs nothing. */
const NO_VALUE = [[[]]];

async function commands(checkout: Checkout): Promise<Facts> {
  const facts: Facts = new Map();
  const entries = checkout.entries.filter(({ command }) => command);
  const names = new Set(entries.flatMap(({ flags }) => flags.map(({ name }) => `--${name}`)));
  for (const { command, operation, flags } of entries) {
    const owner = `stepwell ${command}`;
    for (const { name, short, placeholder, choices = [], repeats, isRequired } of flags) {
      note(facts, owner, [
        `--${name}:${placeholder === undefined ? "switch" : "value"}`,
        ...choices.map((choice) => `--${name}=${choice}`),
        ...short ? [`-${short}:--${name}`] : [],
        ...repeats ? [`--${name}:repeats`] : [],
        ...isRequired ? [`${REQUIRED}--${name}`] : [],
      ]);
    }
    const nameOf = (key) => flags.find((flag) => flag.key === key)?.name ?? key;
    note(facts, owner, operation.positionals?.map((key, at) => `word${at + 1}:--${nameOf(key)}`));

    // Some commands also accept flags that they ignore, which only the parser knows.
    const accepts = (name) => {
      try {
        return Boolean(checkout.parseArguments([`${name}=true`], { operation, command }));
      } catch {
        return false;
      }
    };
    note(facts, owner, [...names].filter(accepts));
  }

  const project = Project.of();
  for (const flag of ["--version", "-V", "--help", "-h", "help"]) {
    if ((await checkout.cli(project, [flag])).code === 0) note(facts, "stepwell", [flag]);
  }
  // The second program passes its words on to `stepwell flow`, whose flags are held above.
  const { stdout: help } = await checkout.cli(project, ["--help"], "flow");
  const verbs = entries.flatMap(({ command }) => /^flow (.*)/.exec(command)?.[1] ?? []);
  const listed = new Set(help.split(/\s+/));
  note(facts, "stepwell-flow", verbs.filter((verb) => listed.has(verb)));
  const { stdout } = await checkout.cli(project, ["init", "--agents", "2", "--json"], "flow");
  note(facts, "stepwell-flow init --json", keyPaths(JSON.parse(stdout)));
  return facts;
}

async function mcp(checkout: Checkout, stored: string): Promise<Facts> {
  const facts: Facts = new Map();
  const project = await unpackStored(stored);
  const sets = checkout.entries.find(({ command }) => command === "mcp").flags
    .find(({ name }) => name === "tools").choices;
  const starts = [
    { owner: "stepwell without arguments", args: [] },
    { owner: "serve", args: [], program: "serve" },
    ...sets.map((set) => ({ owner: `set ${set}`, args: ["mcp", "--tools", set] })),
  ];
  await Promise.all(starts.map(async ({ owner, args, program }) => {
    await using session = await checkout.mcp(project, args, program);
    const { client } = session;
    const { tools } = await client.listTools();
    note(facts, owner, tools.map(({ name }) => name));
    for (const { name, inputSchema } of tools) note(facts, `tool ${name}`, inputs(inputSchema));
    if (owner !== "set plan") return;

    const { resources } = await client.listResources();
    const { resourceTemplates } = await client.listResourceTemplates();
    const root = encodeURIComponent(project.root);
    const uris = resources.map(({ uri }) => uri.replace(root, "{root}"));
    note(facts, "resources", uris);
    note(facts, "resource templates", resourceTemplates.map(({ uriTemplate }) => uriTemplate));
    for (const template of [...uris, ...facts.get("resource templates")]) {
      const uri = template.replace("{root}", root).replace("{kind}", "backlog")
        .replace("{phase}", "3");
      // A later template may have variables for which there is no value here.
      if (uri.includes("{")) continue;
      const [{ mimeType, text }] = (await client.readResource({ uri })).contents;
      const keys = mimeType === "application/json" ? keyPaths(JSON.parse(text)) : [];
      note(facts, `resource ${template}`, [mimeType, ...keys]);
    }
    // Some clients fill a prompt's arguments in order.
    for (const { name, arguments: list = [] } of (await client.listPrompts()).prompts) {
      note(facts, `prompt ${name}`, list.map(({ name }, at) => `${at + 1}:${name}`));
      const required = list.filter(({ required }) => required);
      note(facts, `prompt ${name}`, required.map(({ name }) => REQUIRED + name));
    }
  }));
  // Tools also take parameters that they do not advertise.
  for (const { tool, operation } of checkout.entries.filter(({ tool }) => tool)) {
    const taken = Object.entries(operation.params).filter(([, { only }]) => only !== "cli");
    note(facts, `tool ${tool}`, taken.map(([name]) => name));
  }
  return facts;
}

/** The types, values and demands of a JSON Schema. */
function inputs(schema, path = ""): string[] {
  const below = (name) => `${path && `${path}.`}${name}`;
  return [
    ...path ? [`${path}:${schema.type}`] : [],
    ...(schema.enum ?? []).map((value) => `${path}=${value}`),
    ...(schema.required ?? []).map((name) => REQUIRED + below(name)),
    ...schema.items ? inputs(schema.items, `${path}[]`) : [],
    ...Object.entries(schema.properties ?? {}).flatMap(([name, own]) => inputs(own, below(name))),
  ];
}

async function library(checkout: Checkout): Promise<Facts> {
  const facts: Facts = new Map();
  const { Project: Library, StepwellError } = checkout.library;
  note(facts, "values", Object.entries(checkout.library).map(([name, v]) => `${name}:${typeof v}`));
  note(facts, "Project", Object.getOwnPropertyNames(Library.prototype));
  const error = await new Library(Project.of().root).call("no such operation").catch((e) => e);
  note(facts, "StepwellError", error instanceof StepwellError ? Object.keys(error) : []);
  for (const { command, tool, operation } of checkout.entries) {
    for (const name of [command, tool].filter(Boolean)) {
      note(facts, `call ${name}`, Object.keys(operation.params));
    }
  }

  const doc = await run(Deno.execPath(), ["doc", "--json", "src/mod.ts"], {
    cwd: checkout.path("."),
  });
  if (doc.code !== 0) throw new Error(doc.stderr);
  const [{ symbols }] = Object.values(JSON.parse(doc.stdout).nodes);
  const exported = symbols.filter(({ declarations }) =>
    declarations.some(({ declarationKind }) => declarationKind === "export")
  );
  note(facts, "exported names", exported.map(({ name }) => name));
  return facts;
}

async function web(checkout: Checkout, stored: string): Promise<Facts> {
  const facts: Facts = new Map();
  await using server = await checkout.web(await unpackStored(stored));
  for (const page of PAGES) {
    const response = await server.get(`/${page}`);
    if (/<html/i.test(await response.text())) note(facts, `GET /${page}`);
  }
  for (const read of READS) {
    const response = await server.get(`/api/${read}`);
    const body = await response.json();
    if (response.ok) note(facts, `GET /api/${read}`, keyPaths(body));
  }
  const events = await server.get("/api/events");
  for await (const text of events.body.pipeThrough(new TextDecoderStream())) {
    if (events.ok) note(facts, "GET /api/events", keyPaths(JSON.parse(text.split("\n")[0])));
    break;
  }

  // The answer is 404 for an operation that is not allowed, and 403 for such a parameter.
  for (const { command, operation } of checkout.entries.filter(({ command }) => command)) {
    const { status, body } = await server.post(command, { noSuchParameter: NO_VALUE });
    if (status === 404) continue;
    const owner = `POST /api/operations/${command.replace(" ", "/")}`;
    note(facts, "a refusal", keyPaths(body));
    note(facts, owner);
    for (const name of Object.keys(operation.params)) {
      const { status } = await server.post(command, { [name]: NO_VALUE });
      if (status === 400) note(facts, owner, [name]);
    }
  }
  return facts;
}
