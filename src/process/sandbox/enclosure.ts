/** A sandbox in use: its temporary folder and its proxy, and what starts a command in it. */
import { cpSync, mkdtempSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import process from "node:process";
import { join } from "pathe";
import { host } from "../../host/mod.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { proxyEnvironment, usualEnvironment, variablesNamed } from "./environment.ts";
import { openPorts, Proxy } from "./proxy.ts";
import { relayCommand } from "./relay.ts";
import type { Sandbox } from "./sandbox.ts";
import { seatbelt } from "./seatbelt.ts";
import { attempt, installedTools } from "./tools.ts";

/** In the sandbox's own loopback: above the ports that slots get, and below the system's. */
const PROXY_PORT = 31_280;
/** The path of a socket file may have about 100 bytes. */
const MAX_TEMP_PATH = 60;

type Environment = Record<string, string | undefined>;

/** What one command gets beyond the variables of all. */
export interface OwnVariables {
  env?: Record<string, string>;
  /** The names of the user's variables that it gets even in a sandbox. */
  variables?: readonly string[];
}

export class Enclosure {
  /** It has the same path inside and outside. */
  readonly temp: string;
  readonly #folder: string;
  readonly #proxy: Proxy;
  readonly #prefix: string[];
  readonly #env: Environment;
  /** Absent where the sandbox shares the machine's loopback. */
  #sockets: Record<number, string> | undefined;

  /** `env` is added to the variables that the sandbox lets through. */
  constructor(private readonly sandbox: Sandbox, env: Environment = {}) {
    const temp = tmpdir().length > MAX_TEMP_PATH ? "/tmp" : tmpdir();
    this.#folder = host.realPath(mkdtempSync(`${temp}/stepwell-sandbox-`));
    const [shown, scratch] = [`${this.#folder}/shown`, `${this.#folder}/tmp`];
    this.temp = `${this.#folder}/shared`;
    const kept = sandbox.standIns.map(({ folder }) => folder);
    for (const folder of [shown, scratch, this.temp, sandbox.cache, ...kept]) {
      host.makeFolder(folder);
    }
    for (const [name, text] of Object.entries(sandbox.programs)) {
      host.writeFile(`${shown}/${name}`, text, { mode: 0o755 });
    }
    this.#proxy = new Proxy(sandbox);
    this.#env = { ...usualEnvironment(sandbox), ...variablesNamed(sandbox.env), ...env };
    this.#env.PATH = `${this.#env.PATH}:${shown}`;
    // A stepwell within cannot see who else holds a workspace.
    this.#env.STEPWELL_WORKSPACES = `${this.temp}/workspaces`;
    this.#prefix = process.platform === "darwin"
      ? this.#onMacos(shown, scratch)
      : this.#onLinux(shown, scratch);
  }

  command(
    command: readonly string[],
    { variables: named = [], env: own }: OwnVariables,
  ): { argv: string[]; env: Environment } {
    const variables = { ...variablesNamed(named), ...this.#env, ...own };
    if (!this.#sockets) return { argv: [...this.#prefix, ...command], env: variables };
    const { argv, env } = relayCommand({ sockets: this.#sockets, command, variables });
    return { argv: [...this.#prefix, ...argv], env };
  }

  close(): void {
    this.#proxy.close();
    // A program may have left a folder that cannot be entered.
    attempt(() => host.remove(this.#folder));
  }

  #onLinux(shown: string, scratch: string): string[] {
    const { top, read, write, standIns, files, cache, network } = this.sandbox;
    this.#sockets = { [PROXY_PORT]: `${shown}/proxy` };
    this.#proxy.listen(`${shown}/proxy`);
    for (const port of openPorts(network)) {
      this.#proxy.forward(this.#sockets[port] = `${shown}/${port}`, port);
    }
    Object.assign(this.#env, proxyEnvironment(PROXY_PORT), { TMPDIR: "/tmp" });

    // A login shell, as Codex starts, resets the PATH and relies on the user's profile.
    this.#env.STEPWELL_PATH = this.#env.PATH;
    const profiles = [".profile", ".zprofile"]
      .map((name) => [join(homedir(), name), 'export PATH="$STEPWELL_PATH"\n'] as const);
    const copies = [...profiles, ...Object.entries(files)].map(([path, text], index) => {
      host.writeFile(`${this.#folder}/${index}`, text);
      return [path, `${this.#folder}/${index}`];
    });
    // Git runs what its folder tells it to, so stepwell's own git must find that as it left it.
    const git = { path: `${top}/.git`, folder: `${this.#folder}/git` };
    const hasGitFolder = host.stat(git.path)?.kind === "folder";
    if (hasGitFolder) cpSync(git.path, git.folder, { recursive: true, preserveTimestamps: true });
    return bubblewrap({
      top,
      tools: installedTools(),
      write: [...write, cache, this.temp],
      read: [...read, shown, ...hasGitFolder ? [] : [git.path]],
      standIns: [{ path: "/tmp", folder: scratch }, ...standIns, ...hasGitFolder ? [git] : []],
      copies: Object.fromEntries(copies),
    });
  }

  #onMacos(shown: string, scratch: string): string[] {
    const { read, write, standIns, files, cache } = this.sandbox;
    // It must be known before the command starts, so the system cannot be asked for a free one.
    const port = 30_000 + Math.floor(Math.random() * 19_000);
    this.#proxy.listen(port);
    Object.assign(this.#env, proxyEnvironment(port), { TMPDIR: scratch });
    // The real folder must serve. Git's is the one that may not be written.
    const real = standIns.map(({ path }) => path);
    const git = real.filter((path) => host.stat(`${path}/HEAD`));
    const common = git.flatMap((path) =>
      ["HEAD", "config", "refs", "packed-refs", "info"].map((name) => join(path, "../..", name))
    );
    return seatbelt({
      ...this.sandbox,
      tools: installedTools(),
      write: [...write, cache, this.temp, scratch, ...real],
      read: [...read, shown, ...Object.keys(files), ...git, ...common],
    });
  }
}
