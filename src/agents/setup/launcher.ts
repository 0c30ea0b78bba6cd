/** The words with which a client starts this installation of stepwell. */
import { dirname, join } from "pathe";
import { realPath } from "../../host/links.ts";
import { host } from "../../host/mod.ts";
import { selfCommand } from "../../host/self.ts";

interface Launcher {
  words: string[];
  /** Whether they hold no path of this machine, and so also serve whoever clones the project. */
  isPortable: boolean;
}

/** How stepwell runs, and where. */
interface Installation {
  /** From `selfCommand`. It ends in the script, the package or the binary. */
  command: readonly string[];
  /** The folders of the `PATH`. */
  folders: readonly string[];
  root: string;
}

const NPX = ["npx", "-y", "stepwell"];
/** The programs with which a launcher begins. */
const STARTER = /(?:^|[\\/])(?:stepwell(?:[@:]\S+)?|npx|deno|node)(?:\.exe|\.cmd)?$/;
const NPM_PACKAGE = "/node_modules/stepwell/";

export function currentInstallation(root: string): Installation {
  const folders = (host.env("PATH") ?? "").split(host.isWindows ? ";" : ":").filter(Boolean);
  return { command: selfCommand(), folders, root };
}

export function launcherOf({ command, folders, root }: Installation): Launcher {
  const portable = (...words: string[]) => ({ words, isPortable: true });
  const self = command.at(-1)!;
  if (self.startsWith("jsr:")) return portable("deno", "run", "-A", "jsr:@stepwell/cli");
  if (command[0] === "npx") return portable(...NPX);
  const file = realPath(self);
  // npm puts these on the PATH for one command only.
  const lasting = folders.filter((folder) => !/node_modules[\\/]\.bin/.test(folder));
  const name = host.isWindows ? "stepwell.exe" : "stepwell";
  const found = lasting.map((folder) => join(folder, name)).find((path) => host.stat(path));
  if (found && realPath(found) === file) return portable("stepwell");
  if (!file.includes(NPM_PACKAGE)) return { words: [...command], isPortable: false };

  // A package manager's shim is a script rather than a link, so it cannot be followed.
  const hasShim = lasting.some((folder) => host.stat(join(folder, "stepwell")));
  const isGlobal = hasShim && !isDependency(file, realPath(root));
  return isGlobal ? portable("stepwell") : portable(...NPX);
}

/** Whether the user starts stepwell through something else, as in `cmd /c stepwell mcp`. */
export function isWrapped([program = "", ...rest]: readonly string[]): boolean {
  const words = rest.flatMap((word) => word.split(" "));
  const end = words.findIndex((word) => word === "mcp" || word === "brief");
  return !STARTER.test(program) &&
    words.slice(0, Math.max(end, 0)).some((word) => STARTER.test(word));
}

/** Whether the file is in the `node_modules` of the folder or of one above it. */
function isDependency(file: string, folder: string): boolean {
  if (file.startsWith(join(folder, "node_modules/"))) return true;
  return dirname(folder) !== folder && isDependency(file, dirname(folder));
}
