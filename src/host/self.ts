/** How another program, such as git or an MCP client, can start the stepwell that is running. */
import { realpathSync } from "node:fs";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { VERSION } from "../base/version.ts";
import { realPath } from "./links.ts";
import { host } from "./mod.ts";
import { fetchedFrom, originOf } from "./origin.ts";

/** How this process was started. */
interface Launch {
  runtime: "binary" | "deno" | "node";
  execPath: string;
  /** Where stepwell's entry is: a path, a URL or a package specifier. */
  entry: string;
}

/** The program and the arguments that start stepwell, from any folder. */
export function selfCommand(): string[] {
  return commandFor(currentLaunch());
}

/** The same for a file of settings, where it should outlast an upgrade or an emptied cache. */
export function lastingCommand(launch: Launch = currentLaunch()): string[] {
  const { runtime, execPath, entry } = launch;
  if (runtime !== "node") return commandFor(launch);
  const origin = /[\\/](?:_npx|dlx|bunx-[^\\/]+)[\\/]/.test(entry) && originOf(entry);
  if (origin) return fetchedFrom(origin);
  // pnpm has a folder for each version, and a link to the present one.
  const versioned = /\.pnpm[\\/][^\\/]+[\\/](node_modules[\\/])/;
  const links = ["", "$1"].map((rest) => entry.replace(versioned, rest));
  return [execPath, links.find((link) => realPath(link) === realPath(entry)) ?? entry];
}

/** Where npm can fetch the stepwell that is running, if that is known. */
export function ownOrigin(): string | undefined {
  const { runtime, entry } = currentLaunch();
  return runtime === "node" ? originOf(entry) : undefined;
}

export function commandFor({ runtime, execPath, entry }: Launch): string[] {
  if (runtime === "binary") return [execPath];
  if (runtime === "node") return [execPath, entry];
  const [, name, version] = /^https:\/\/[^/]+\/(@[^/]+\/[^/]+)\/(\d[^/]*)\//.exec(entry) ?? [];
  const target = name ? `jsr:${name}@${version}` : entry.replace(/^npm:stepwell$/, `$&@${VERSION}`);
  // Only the sources need their deno.json. The one in the user's project must stay out of it.
  const config = name || !entry.endsWith(".ts") ? ["--no-config"] : [];
  return [execPath, "run", "-A", "--quiet", ...config, target];
}

export function currentRuntime(): Launch["runtime"] {
  return !("Deno" in globalThis) ? "node" : Deno.build.standalone ? "binary" : "deno";
}

function currentLaunch(): Launch {
  const execPath = host.execPath();
  if (currentRuntime() === "node") {
    return { runtime: "node", execPath, entry: realpathSync(process.argv[1]!) };
  }
  // From source the main module may be a program that uses the library; a bundle has no main.ts.
  const isSource = import.meta.url.endsWith("/host/self.ts");
  const url = isSource ? new URL("../main.ts", import.meta.url).href : Deno.mainModule;
  const entry = url.startsWith("file:") ? fileURLToPath(url) : url;
  return { runtime: currentRuntime(), execPath, entry };
}
