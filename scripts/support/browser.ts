/** Chromium and a served workspace, for the tests, the benchmark and the screenshots. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const USUAL_PLACES = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "C:/Program Files/Google/Chrome/Application/chrome.exe",
  "C:/Program Files (x86)/Microsoft/Edge/Application/msedge.exe",
];
const OFFLINE_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** Installs a browser if there is none, and fails if that cannot be done. */
export async function launchBrowser(): Promise<Browser> {
  const executablePath = findBrowser() ?? await installBrowser();
  return await chromium.launch({ executablePath, args: OFFLINE_FLAGS });
}

interface Served extends AsyncDisposable {
  url: string;
  /** Stops it as Ctrl-C would, and gives its exit code. */
  stop(): Promise<number>;
}

/** Runs a command that serves the workspace, and waits for its address. */
export async function serve(
  [program, ...args]: readonly string[],
  options: { cwd: string; env: Record<string, string> },
): Promise<Served> {
  const child = new Deno.Command(program!, { args, ...options, stdout: "piped", stderr: "piped" })
    .spawn();
  const errors = new Response(child.stderr).text();
  let printed = "";
  for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
    if ((printed += text).includes("\n")) break;
  }
  if (!printed.startsWith("http")) {
    throw new Error(`no address was printed: ${printed}${await errors}`);
  }
  let stopped: Promise<number> | undefined;
  const stop = () => {
    if (!stopped) child.kill();
    return stopped ??= errors.then(async () => (await child.status).code);
  };
  return { url: printed.trim(), stop, [Symbol.asyncDispose]: async () => void await stop() };
}

/** The first of these programs that is on the `PATH`. */
export function findProgram(names: readonly string[]): string | undefined {
  return (Deno.env.get("PATH") ?? "").split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name))).find((path) => existsSync(path));
}

function findBrowser(): string | undefined {
  return Deno.env.get("STEPWELL_CHROMIUM") || findProgram(NAMES) ||
    [...USUAL_PLACES, chromium.executablePath()].find((path) => existsSync(path));
}

async function installBrowser(): Promise<string> {
  const playwright = new URL("cli.js", import.meta.resolve("playwright-core")).href;
  // On Ubuntu, the package of that name is only a stub for a snap.
  const commands =
    existsSync("/etc/debian_version") && !existsSync("/etc/lsb-release") && Deno.uid() === 0
      ? [["apt-get", "update"], ["apt-get", "install", "-y", "chromium"]]
      : [[Deno.execPath(), "run", "-A", playwright, "install", "chromium"]];
  for (const [program, ...args] of commands) {
    await new Deno.Command(program!, { args }).spawn().status;
  }
  const found = findBrowser();
  if (found) return found;
  throw new Error(
    "Cannot find or install Chromium. Install it, or give its path in STEPWELL_CHROMIUM.",
  );
}
