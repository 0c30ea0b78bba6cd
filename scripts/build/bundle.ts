/** Bundles stepwell for Deno and Node, split so that a command loads only its own part. */
import { cpSync, existsSync } from "node:fs";
import { join } from "pathe";
import { type CodeSplittingGroup, type Plugin, rolldown } from "rolldown";
import { parseSync } from "rolldown/utils";
import { run, scratchFolder } from "../support/programs.ts";

export const REPOSITORY: string = join(import.meta.dirname!, "../..");

const PROGRAMS = ["main", "flow", "serve"];
const SOURCES = ["src", "skills", "deno.json", "deno.lock"];

/**
 * Loading a file costs more than running what is in it, and left alone the bundler splits `status`
 * over dozens. So each of these chunks takes all that its modules need and no earlier one has.
 * Only everyday commands belong here; any other operation gets chunks of its own.
 */
const CHUNKS: Record<string, string[]> = {
  // Apart, because `cli` awaits the Node host, which needs this.
  host: ["host/host"],
  cli: [
    ...["cli/run", "catalog/mod", "markdown/edit", "flow/paths", "host/text_file"],
    ...["store/local_folder", ...within("operations", "params style flow/flow_position")],
  ],
  flow_status: ["operations/flow/status"],
  read: within("operations/plan", "status show backlog progress validate"),
  worktrees: ["store/plan/siblings"],
  query: within("operations/query", "ready search"),
  write: [
    ...within("operations/plan", "add update archive remove plan_phase progress_update"),
    ...["operations/changes", "project/plan_id"],
  ],
  claim: within("operations/claims", "claim release start note done"),
  proof: ["project/proof_gate"],
  // Apart, or a pipeline would load all of the next two for the sake of these.
  shared: ["base/field", "host/links"],
  tools: [
    ...within("operations/plan", "init echo"),
    ...within("operations", "claims/claim_tool query/graph batch/batch"),
    ...within("operations/history", "undo reopen repair"),
  ],
  mcp: ["mcp/server"],
};

function within(folder: string, names: string): string[] {
  return names.split(" ").map((name) => `${folder}/${name}`);
}

/** Writes `main.js`, `flow.js`, `serve.js`, `mod.js` and their chunks. Gives the path of the first. */
export async function bundle(folder: string): Promise<string> {
  // The bundler finds packages in a node_modules folder, which a checkout does not have.
  using scratch = scratchFolder();
  const cwd = Deno.realPathSync(scratch.path);
  for (const name of SOURCES) cpSync(join(REPOSITORY, name), join(cwd, name), { recursive: true });
  await run([Deno.execPath(), "install", "--quiet", "--node-modules-dir=auto"], { cwd });

  await using build = await rolldown({
    cwd,
    input: [...PROGRAMS, "mod"].map((name) => `src/${name}.ts`),
    platform: "node",
    transform: { target: "node20" },
    resolve: { mainFields: ["module", "main"] },
    moduleTypes: { ".md": "text" },
    preserveEntrySignatures: "allow-extension",
    plugins: [withoutSdkDefaults, withoutUnusedSchemas, yamlAsModule, lateImports],
    // A late import that shares a chunk with its caller still serves the unbundled sources.
    checks: { ineffectiveDynamicImport: false },
  });
  await build.write({
    dir: folder,
    minify: true,
    codeSplitting: { groups: groupsIn(join(cwd, "src")) },
    postBanner: ({ name }) => PROGRAMS.includes(name) ? "#!/usr/bin/env node" : "",
  });
  if (Deno.build.os !== "windows") {
    for (const name of PROGRAMS) await Deno.chmod(join(folder, `${name}.js`), 0o755);
  }
  return join(folder, "main.js");
}

function groupsIn(source: string): CodeSplittingGroup[] {
  return Object.entries(CHUNKS).map(([name, modules], index) => {
    const files = modules.map((module) => join(source, `${module}.ts`));
    const missing = files.findIndex((file) => !existsSync(file));
    if (missing >= 0) throw new Error(`CHUNKS names ${modules[missing]}, which is no module`);
    return { name, test: (id) => files.includes(join(id)), priority: 100 - index };
  });
}

/**
 * The MCP SDK's shims bring its default validator, Ajv, and the `process` of its own transport. The
 * server replaces both, and they would take a fifth of its start.
 */
const withoutSdkDefaults: Plugin = {
  name: "without-sdk-defaults",
  load: {
    filter: { id: /@modelcontextprotocol[\\/]server[\\/]dist[\\/]shimsNode\.mjs$/ },
    handler: () => "export let DefaultJsonSchemaValidator, process;",
  },
};

/** Its build for Node is CommonJS, which needs `node:module` and cannot be trimmed. */
const yamlAsModule: Plugin = {
  name: "yaml-as-module",
  resolveId: {
    filter: { id: /^yaml$/ },
    async handler(_, importer) {
      const manifest = await this.resolve("yaml/package.json", importer);
      return join(manifest!.id, "../browser/index.js");
    },
  },
};

/** The SDK builds all of its schemas as it loads. Marked as pure, the unused ones are dropped. */
const withoutUnusedSchemas: Plugin = {
  name: "without-unused-schemas",
  transform: {
    filter: { id: /@modelcontextprotocol[\\/](?:core|server)[\\/]dist[\\/]/ },
    handler(code, id) {
      const values = parseSync(id, code).program.body
        .flatMap((node) => node.type === "VariableDeclaration" ? node.declarations : [])
        .flatMap(({ id, init }) => init && "name" in id && id.name.endsWith("Schema") ? init : []);
      return values.reduceRight(
        (text, { start, end }) =>
          `${text.slice(0, start)}/* @__PURE__ */ (() => (${text.slice(start, end)}))()${
            text.slice(end)
          }`,
        code,
      );
    },
  },
};

/** Deno reads every file that a literal `import()` names before it starts, needed or not. */
const lateImports: Plugin = {
  name: "late-imports",
  generateBundle(_, chunks) {
    for (const chunk of Object.values(chunks)) {
      if (chunk.type !== "chunk") continue;
      const { dynamicImports } = parseSync(chunk.fileName, chunk.code).module;
      for (const { moduleRequest: { start, end } } of dynamicImports.toReversed()) {
        const { code } = chunk;
        chunk.code = `${code.slice(0, start)}String(${code.slice(start, end)})${code.slice(end)}`;
      }
    }
  },
};
