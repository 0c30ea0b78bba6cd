/** Which modules the bundler takes and when they load, all for the sake of a quick start. */
import { join } from "pathe";
import type { Plugin } from "rolldown";
import { parseSync } from "rolldown/utils";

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
