/** Which modules the bundler takes and when they load, all for the sake of a quick start. */
import { readFileSync } from "node:fs";
import { basename, join } from "pathe";
import type { Plugin } from "rolldown";
import { parseSync } from "rolldown/utils";

const COPY = "?copy-for=";

/** Its build for Node is CommonJS, which needs `node:module` and cannot be trimmed. */
export const yamlAsModule: Plugin = {
  name: "yaml-as-module",
  resolveId: {
    filter: { id: /^yaml$/ },
    async handler(_, importer) {
      const manifest = await this.resolve("yaml/package.json", importer);
      return join(manifest!.id, "../browser/index.js");
    },
  },
};

/**
 * A chunk holds all that anyone uses of its modules, and the MCP SDK uses most of zod. So that a
 * command loads only what parameters need, they get one copy of `zod/mini`, and file readers another.
 */
export const copiesOfZod: Plugin = {
  name: "copies-of-zod",
  async resolveId(source, importer = "") {
    const [file = "", copyOfImporter] = importer.split(COPY);
    const user = basename(file) === "params.ts" ? "parameters" : "files";
    const copy = source === "zod/mini" ? user : copyOfImporter;
    if (!copy) return null;
    const found = await this.resolve(source, file);
    return { id: found!.id + COPY + copy, moduleSideEffects: false };
  },
  load: (id) => id.includes(COPY) ? readFileSync(id.split(COPY)[0]!, "utf8") : null,
};

/** Deno reads every file that a literal `import()` names before it starts, needed or not. */
export const lateImports: Plugin = {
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

/** Leaves out the operations of the catalog, but for these files. */
export function onlyOperations(files: readonly string[]): Plugin {
  return {
    name: "only-operations",
    resolveId(source, importer, { kind }) {
      const isListed = kind === "dynamic-import" &&
        /\/catalog(?:\/\w+)?\.ts$/.test(join(importer!));
      const isLeftOut = isListed && !files.includes(join(importer!, "..", source));
      return isLeftOut ? { id: "left-out", external: true } : null;
    },
  };
}
