/** Bundles stepwell for Deno and Node, split so that a command loads only its own part. */
import { chmodSync, cpSync, existsSync } from "node:fs";
import { basename, join } from "pathe";
import { build, type CodeSplittingGroup, type InputOptions, type OutputOptions } from "rolldown";
import { run, scratchFolder } from "../support/programs.ts";
import { copiesOfZod, lateImports, onlyOperations, yamlAsModule } from "./plugins.ts";

export const REPOSITORY: string = join(import.meta.dirname!, "../..");

const PROGRAMS = ["main", "flow", "serve"];
const SOURCES = ["src", "skills", "deno.json", "deno.lock"];
const TARGET = "node20";
const SHEBANG = "#!/usr/bin/env node";
/** The host needs `getBuiltinModule`, which came with Node 20.16. */
const OLD_NODE = `if (!("Deno" in globalThis)) {
  process.getBuiltinModule ??= (await import("node:module")).createRequire(import.meta.url);
}`;
/** For CommonJS packages. The bundler's own would make Deno load `node:module` for any command. */
const REQUIRE = "const require = (name) => process.getBuiltinModule(name);";

const READS = within("operations/plan", "status show backlog");
const REPORTS = within("operations/plan", "progress validate");
const QUERIES = within("operations/query", "ready search");
const WRITES = within("operations/plan", "add update");
const ENDINGS = within("operations/plan", "archive remove");
const CLAIMS = within("operations/claims", "claim release start note done");
/** The commands that are run many times a day. Each is named like its module. */
const EVERYDAY = [READS, REPORTS, QUERIES, WRITES, ENDINGS, CLAIMS, "operations/activity/brief"]
  .flat();

/**
 * Loading a file costs more than running what is in it, and left alone the bundler splits `status`
 * over dozens. So each of these chunks takes all that its modules need and no earlier one has.
 * Only everyday commands belong here; any other operation gets chunks of its own.
 */
const CHUNKS: Record<string, string[]> = {
  cli: [
    ...["cli/run", "catalog/mod", "markdown/edit", "flow/paths", "host/text_file"],
    ...["store/local_folder", ...within("operations", "params style flow/flow_position")],
  ],
  flow_status: ["operations/flow/status"],
  // What reading and writing have in common.
  plan: [
    ...within("plan", "validate/validate progress/item_steps"),
    ...["operations/plan_params", "plan/validate/damage"],
    ...["plan/item/state", "store/plan/siblings", "git/run", "pipeline/layout"],
  ],
  // What every command on a shared plan loads.
  team: within("store/shared", "freshness notices"),
  read: READS,
  query: QUERIES,
  write: WRITES,
  finish: [...ENDINGS, ...within("operations/plan", "plan_phase progress_update")],
  preview: ["operations/changes", "project/plan_id"],
  claim: [...CLAIMS, "project/work_base"],
  report: REPORTS,
  proof: ["project/proof_gate"],
  // Apart, or a pipeline would load all of the next two for the sake of these.
  shared: ["base/schema", "base/version", "host/links"],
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
  using sources = await installedSources();
  return await writeModules(folder, sources.cwd);
}

/** Writes the same, and `main.cjs`, which starts the everyday commands sooner. Gives its path. */
export async function bundleForNode(folder: string): Promise<string> {
  using sources = await installedSources();
  await writeModules(folder, sources.cwd);
  const entry = await writeEverydayScripts(join(folder, "everyday"), sources.cwd);
  const commands = EVERYDAY.map((module) => basename(module));
  const define = { ENTRY: JSON.stringify(entry), COMMANDS: JSON.stringify(commands) };
  const file = join(folder, "main.cjs");
  await build({
    input: join(import.meta.dirname!, "node_launcher.ts"),
    platform: "node",
    external: "./main.js",
    transform: { target: TARGET, define },
    output: { file, format: "cjs", postBanner: SHEBANG },
  });
  chmodSync(file, 0o755);
  return file;
}

/** The bundler finds packages in a node_modules folder, which a checkout does not have. */
async function installedSources(): Promise<Disposable & { cwd: string }> {
  const scratch = scratchFolder();
  const cwd = Deno.realPathSync(scratch.path);
  for (const name of SOURCES) cpSync(join(REPOSITORY, name), join(cwd, name), { recursive: true });
  await run([Deno.execPath(), "install", "--quiet", "--node-modules-dir=auto"], { cwd });
  return { ...scratch, cwd };
}

async function writeModules(folder: string, cwd: string): Promise<string> {
  await build({
    ...optionsIn(cwd),
    input: [...PROGRAMS, "mod"].map((name) => `src/${name}.ts`),
    preserveEntrySignatures: "allow-extension",
    plugins: [yamlAsModule, copiesOfZod, lateImports],
    output: {
      ...outputTo(folder, cwd),
      postBanner: ({ name }) => PROGRAMS.includes(name) ? SHEBANG : "",
      polyfillRequire: false,
      intro: ({ name }) => name === "cli" ? OLD_NODE + REQUIRE : REQUIRE,
    },
  });
  for (const name of PROGRAMS) chmodSync(join(folder, `${name}.js`), 0o755);
  return join(folder, "main.js");
}

/** Gives the name of the first script. These are CommonJS, so no module may await at its top. */
async function writeEverydayScripts(folder: string, cwd: string): Promise<string> {
  const operations = EVERYDAY.map((module) => join(cwd, `src/${module}.ts`));
  const names = "[name]-[hash].cjs";
  const { output } = await build({
    ...optionsIn(cwd),
    input: "src/main.ts",
    plugins: [yamlAsModule, copiesOfZod, onlyOperations(operations)],
    output: {
      ...outputTo(folder, cwd),
      format: "cjs",
      strict: true,
      dynamicImportInCjs: false,
      entryFileNames: names,
      chunkFileNames: names,
    },
  });
  return output[0].fileName;
}

function optionsIn(cwd: string): InputOptions {
  return {
    cwd,
    platform: "node",
    transform: { target: TARGET },
    resolve: {
      mainFields: ["module", "main"],
      alias: { "@modelcontextprotocol/server/_shims": join(import.meta.dirname!, "sdk_shims.ts") },
    },
    moduleTypes: { ".md": "text" },
    // A late import that shares a chunk with its caller still serves the unbundled sources.
    checks: { ineffectiveDynamicImport: false },
  };
}

function outputTo(dir: string, cwd: string): OutputOptions {
  // A single wider character would make V8 keep the whole file at two bytes a character.
  return {
    dir,
    minify: true,
    charset: "ascii",
    codeSplitting: { groups: groupsIn(join(cwd, "src")) },
  };
}

function groupsIn(source: string): CodeSplittingGroup[] {
  return Object.entries(CHUNKS).map(([name, modules], index) => {
    const files = modules.map((module) => join(source, `${module}.ts`));
    const missing = files.findIndex((file) => !existsSync(file));
    if (missing >= 0) throw new Error(`CHUNKS names ${modules[missing]}, which is no module`);
    return { name, test: (id) => files.includes(join(id)), priority: 100 - index };
  });
}
