/** What the bundler changes in the code on its way, all for the sake of a quick start. */
import { join } from "pathe";
import type { Plugin } from "rolldown";
import { parseSync } from "rolldown/utils";

/**
 * The MCP SDK's shims bring its default validator, Ajv, and the `process` of its own transport. The
 * server replaces both, and they would take a fifth of its start.
 */
export const withoutSdkDefaults: Plugin = {
  name: "without-sdk-defaults",
  load: {
    filter: { id: /@modelcontextprotocol[\\/]server[\\/]dist[\\/]shimsNode\.mjs$/ },
    handler: () => "export let DefaultJsonSchemaValidator, process;",
  },
};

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

/** The SDK builds all of its schemas as it loads. Marked as pure, the unused ones are dropped. */
export const withoutUnusedSchemas: Plugin = {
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

/** CommonJS cannot wait at the top of a module. On Node, what is awaited there is cheap to load. */
export const withoutTopLevelAwait: Plugin = {
  name: "without-top-level-await",
  transform: {
    filter: { id: /src[\\/](?:main|host[\\/]mod|process[\\/]process_trees)\.ts$/ },
    handler: (code) =>
      code.replace(/^host\.exit\(await (.+)\);$/m, "$1.then(host.exit);")
        .replace(
          /^([^]*?)\(await import\(("[^"]+")\)\)/,
          "import * as awaited from $2;\n$1awaited",
        ),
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
