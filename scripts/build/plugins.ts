/** Which modules the bundler takes and when they load, all for the sake of a quick start. */
import { readFileSync } from "node:fs";
import { join } from "pathe";
import type { Plugin } from "rolldown";
import { parseSync } from "rolldown/utils";

const OWN_COPY = "?own-copy";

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
 * The MCP SDK takes most of zod. If `zod/mini` shared those modules with it, every command would
 * load 40 KB that it does not use.
 */
export const ownCopyOfZod: Plugin = {
  name: "own-copy-of-zod",
  async resolveId(source, importer) {
    if (source !== "zod/mini" && !importer?.endsWith(OWN_COPY)) return null;
    const found = await this.resolve(source, importer?.replace(OWN_COPY, ""));
    return { id: found!.id + OWN_COPY, moduleSideEffects: false };
  },
  load: (id) => id.endsWith(OWN_COPY) ? readFileSync(id.replace(OWN_COPY, ""), "utf8") : null,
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
