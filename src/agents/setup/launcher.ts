/** The words with which a client starts this installation of stepwell. */
import { dirname, join } from "pathe";
import { realPath } from "../../host/links.ts";
import { host } from "../../host/mod.ts";
import { lastingCommand } from "../../host/self.ts";

interface Launcher {
  words: string[];
  /** Whether they hold no path of this machine, and so also serve whoever clones the project. */
  isPortable: boolean;
}

/** How stepwell runs, and where. */
interface Installation {
  /** From `lastingCommand`. It ends in the script, the package or the binary. */
  command: readonly string[];
  /** The folders of the `PATH`. */
  folders: readonly string[];
  root: string;
}

/** The programs with which a launcher begins. */
const STARTER = /(?:^|[\\/])(?:stepwell(?:[@:]\S+)?|npx|deno|node)(?:\.exe|\.cmd)?$/;
const NPM_PACKAGE = "/node_modules/stepwell/";

export function currentInstallation(root: string): Installation {
  const folders = (host.env("PATH") ?? "").split(host.isWindows ? ";" : ":").filter(Boolean);
  return { command: lastingCommand(), folders, root };
}

export function launcherOf({ command, folders, root }: Installation): Launcher {
  const portable = (...words: string[]) => ({ words, isPortable: true });
  const self = command.at(-1)!;
  if (self.startsWith("jsr:")) return portable("deno", "run", "-A", self);
  if (command[0] === "npx") return portable(...command);
  const file = realPath(self);
  // npm puts these on the PATH for one command only.
  const lasting = folders.filter((folder) => !/node_modules[\\/]\.bin/.test(folder));
  const name = host.isWindows ? "stepwell.exe" : "stepwell";
  const found = lasting.map((folder) => join(folder, name)).find((path) => host.stat(path));
  if (found && realPath(found) === file) return portable("stepwell");
  const here = { words: [...command], isPortable: false };
  if (!file.includes(NPM_PACKAGE)) return here;

  const dependency = dependencyPath(file, realPath(root));
  if (dependency) return portable("node", dependency);
  // A package manager's shim is a script rather than a link, so it cannot be followed.
  return lasting.some((folder) => host.stat(join(folder, "stepwell")))
    ? portable("stepwell")
    : here;
}

/** Whether the user starts stepwell through something else, as in `cmd /c stepwell mcp`. */
export function isWrapped([program = "", ...rest]: readonly string[]): boolean {
  const words = rest.flatMap((word) => word.split(" "));
  const end = words.findIndex((word) => word === "mcp" || word === "brief");
  return !STARTER.test(program) &&
    words.slice(0, Math.max(end, 0)).some((word) => STARTER.test(word));
}

/** The way from the folder to the file, if its `node_modules` or one above it has that copy. */
function dependencyPath(file: string, folder: string): string | undefined {
  const path = file.slice(file.lastIndexOf(NPM_PACKAGE) + 1);
  if (realPath(join(folder, path)) === file) return path;
  const above = dirname(folder) !== folder && dependencyPath(file, dirname(folder));
  return above ? `../${above}` : undefined;
}
