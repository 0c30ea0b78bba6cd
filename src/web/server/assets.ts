/** The page's files: built on demand in a checkout, and read from one module in a package. */
import { fileURLToPath } from "node:url";
import { dirname, join } from "pathe";
import { StepwellError } from "../../base/error.ts";
import { absolutePath, host, sha256 } from "../../host/mod.ts";
import { replaceFile } from "../../host/replace_file.ts";
import { readText } from "../../host/text_file.ts";

/** Each file's text, by its name. */
export type Assets = Record<string, string>;

export const ENTRIES = ["main.tsx", "layout_worker.ts", "paint_worker.ts"];
const STYLE_SHEET = "styles/main.css";
const COPIED = ["index.html", "icon.svg"];
/** What the page is built from, relative to `src/web`. It shares the pure layers' code. */
const SOURCES = [
  "client",
  "allowed.ts",
  "protocol.ts",
  "../base",
  "../markdown",
  "../plan",
  "../pipeline/definition/graph.ts",
  "../operations/needs_text.ts",
  "../operations/work",
  "../../deno.lock",
];

export async function loadAssets(): Promise<Assets> {
  const web = checkoutFolder();
  if (web) return await cachedBuild(web);
  // In a bundle the module lies beside this code, and otherwise in `src/web`.
  const isBundled = !import.meta.url.endsWith("/server/assets.ts");
  const module = new URL(`${isBundled ? "." : ".."}/generated/assets.js`, import.meta.url);
  try {
    return (await import(module.href)).default;
  } catch (error) {
    throw new StepwellError("WEB_ASSETS_MISSING", "this build lacks the web workspace's files", {
      hint: "Install stepwell again. If you bundled it yourself, run scripts/build/web.ts too.",
      data: { cause: String(error) },
    });
  }
}

/** Bundles the page from the sources in `web`, which is `src/web`. It needs Deno. */
export async function buildAssets(web: string): Promise<Assets> {
  const client = join(web, "client");
  const output = join(ignoredFolder(join(web, ".cache")), `build-${crypto.randomUUID()}`);
  const bundle = async (...args: string[]) => {
    const { code, stderr } = await host.run(
      host.execPath(),
      ["bundle", "--quiet", "--minify", "--platform=browser", ...args],
      { cwd: client, env: { NO_COLOR: "1" } },
    );
    if (code === 0) return;
    throw new StepwellError("WEB_BUILD_FAILED", `cannot build the page: ${stderr.trim()}`, {
      hint: "Run `deno check src/web/client` to see what is wrong.",
    });
  };
  try {
    await bundle("--code-splitting", "--outdir", output, ...ENTRIES);
    await bundle("--output", join(output, "main.css"), STYLE_SHEET);
    const built = host.readFolder(output).map(({ name }) => [name, readText(join(output, name))]);
    const copied = COPIED.map((name) => [name, readText(join(client, name))]);
    return Object.fromEntries([...built, ...copied]);
  } finally {
    host.remove(output);
  }
}

/** Creates a folder that ignores itself in git. */
export function ignoredFolder(path: string): string {
  host.makeFolder(path);
  host.writeFile(join(path, ".gitignore"), "*\n");
  return path;
}

/** `src/web`, if this code runs from a checkout. */
function checkoutFolder(): string | undefined {
  if (!import.meta.url.startsWith("file:")) return undefined;
  const web = dirname(dirname(absolutePath(fileURLToPath(import.meta.url))));
  return host.stat(join(web, "client", ENTRIES[0]!)) && web;
}

async function cachedBuild(web: string): Promise<Assets> {
  const sources = await sha256(SOURCES.flatMap((path) => signatures(join(web, path))).join());
  const cache = join(web, ".cache/assets.json");
  const cached = JSON.parse(readText(cache) ?? "{}");
  if (cached.sources === sources) return cached.assets;
  const assets = await buildAssets(web);
  replaceFile(cache, JSON.stringify({ version: 1, sources, assets }));
  return assets;
}

function signatures(path: string): string[] {
  const info = host.stat(path);
  if (info?.kind !== "folder") return [`${path}=${info?.signature}`];
  return host.readFolder(path).flatMap(({ name }) => signatures(join(path, name))).sort();
}
