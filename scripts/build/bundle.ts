/** Bundles stepwell for Deno and Node, split so that a command loads only its own part. */
import { join } from "pathe";
import { type Plugin, rolldown } from "rolldown";

export const REPOSITORY: string = join(import.meta.dirname!, "../../..");

const PROGRAMS = ["main", "flow", "serve"];
/** Stands for the chunk of helper functions that `deno bundle` adds. */
const HELPERS = "var __commonJS =";

/**
 * Loading a file costs more than running what is in it, and `deno bundle` splits `status` over
 * some thirty. So each of these chunks takes all that its modules need and no earlier one has.
 */
const CHUNKS: Record<string, string[]> = {
  // Apart, because `cli` awaits the Node host, which needs these.
  host: ["host/host", HELPERS],
  cli: [
    ...["cli/run", "catalog/mod", "markdown/edit", "flow/paths"],
    ...within("operations", "params style flow/flow_position"),
  ],
  flow_status: ["operations/flow/status"],
  read: within("operations/plan", "status show backlog progress validate"),
  worktrees: ["store/plan/siblings"],
  query: within("operations/query", "ready ready_items search"),
  write: within("operations/plan", "add update archive remove plan_phase progress_update"),
  claim: within("operations/claims", "claim release"),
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
  const split = await Deno.makeTempDir({ prefix: "stepwell-bundle-" });
  try {
    const entries = [...PROGRAMS, "mod"];
    await denoBundle(entries.map((name) => `src/${name}.ts`), split);
    const groups = groupsOf(split);
    const build = await rolldown({
      input: Object.fromEntries(entries.map((name) => [name, join(split, `${name}.js`)])),
      external: /^node:/,
      platform: "neutral",
      preserveEntrySignatures: "allow-extension",
      plugins: [ownRequire, lateImports],
    });
    await build.write({
      dir: folder,
      minify: true,
      codeSplitting: { groups },
      postBanner: ({ name }) => PROGRAMS.includes(name) ? "#!/usr/bin/env node" : "",
    });
    await build.close();
  } finally {
    await Deno.remove(split, { recursive: true });
  }
  if (Deno.build.os !== "windows") {
    for (const name of PROGRAMS) await Deno.chmod(join(folder, `${name}.js`), 0o755);
  }
  return join(folder, "main.js");
}

async function denoBundle(entries: string[], folder: string): Promise<void> {
  const args = ["bundle", "--quiet", "--code-splitting", "--outdir", folder, ...entries];
  const command = new Deno.Command(Deno.execPath(), { args, cwd: REPOSITORY });
  if (!(await command.spawn().status).success) throw new Error("deno bundle failed");
}

/** `deno bundle` notes above each module's code where it came from. */
function groupsOf(split: string): { name: string; test(id: string): boolean; priority: number }[] {
  const texts = Array.from(
    Deno.readDirSync(split),
    ({ name }) => [name, Deno.readTextFileSync(join(split, name))] as const,
  );
  return Object.entries(CHUNKS).map(([name, modules], index) => {
    const files = modules.map((module) => {
      const found = texts.find(([, text]) =>
        text.includes(module === HELPERS ? HELPERS : `// src/${module}.ts\n`)
      );
      if (!found) throw new Error(`The bundle has no module ${module}`);
      return found[0];
    });
    return { name, test: (id) => files.some((file) => id.endsWith(file)), priority: 100 - index };
  });
}

/**
 * `deno bundle` makes `require` in a chunk that every command loads, and `node:module` costs as
 * much as a whole start of Deno. Here only the chunks that hold CommonJS make it.
 */
const ownRequire: Plugin = {
  name: "own-require",
  transform(code) {
    const shared = /^import .* from "node:module";\nvar __require = .*$/m;
    if (shared.test(code)) return code.replace(shared, "var __require;");
    // A CommonJS module is named by its path on the machine that builds.
    const portable = code.replace(/^( +")\S*\/npm\/[^/]+\/(?=\S+"\(exports)/gm, "$1");
    if (!code.includes("__require(")) return portable;
    return 'import { createRequire as __createRequire } from "node:module";\n' +
      "const __ownRequire = __createRequire(import.meta.url);\n" +
      portable.replaceAll("__require(", "__ownRequire(");
  },
};

/** Deno reads every file that a literal `import()` names before it starts, needed or not. */
const lateImports: Plugin = {
  name: "late-imports",
  generateBundle(_, chunks) {
    for (const chunk of Object.values(chunks)) {
      if (chunk.type !== "chunk") continue;
      chunk.code = chunk.code.replace(
        /\bimport\((["`](?:\.\/|node:)[\w./-]+["`])\)/g,
        "import(String($1))",
      );
    }
  },
};
