/** Drives the stepwell of any checkout, so that one piece of code records a release and tests it. */
import { pathToFileURL } from "node:url";
import { join, resolve } from "pathe";
import { type Project, run, TEST_ENV } from "../../tests/support/project.ts";
import { connect } from "../support/mcp_client.ts";

/** The only modules below the entry points that are read. Help leaves out hidden flags. */
const INTERNALS = ["src/catalog/mod.ts", "src/cli/arguments.ts"];

export async function openCheckout(folder: string) {
  const path = (name: string) => resolve(folder, name);
  const load = (name: string) => import(pathToFileURL(path(name)).href);
  const [{ CATALOG }, { flagsOf, parseArguments }] = await Promise.all(INTERNALS.map(load));
  const program = (name: string) => ["run", "-A", "--quiet", path(`src/${name}.ts`)];
  const entries = await Promise.all(CATALOG.map(async (entry) => {
    const { operation } = await entry.load();
    return { command: entry.command, tool: entry.tool?.name, operation, flags: flagsOf(operation) };
  }));

  return {
    path,
    entries,
    parseArguments,
    library: await load("src/mod.ts"),

    cli: (project: Project, args: string[], name = "main") =>
      run(Deno.execPath(), [...program(name), ...args], placeOf(project)),

    mcp: (project: Project, args: string[], name = "main") =>
      connect([Deno.execPath(), ...program(name), ...args], placeOf(project)),

    /** A workspace server on a free port. Use it with `await using`. */
    async web(project: Project) {
      const server = new Deno.Command(Deno.execPath(), {
        args: [...program("main"), "web", "--port", "0", "--no-open"],
        ...placeOf(project),
        stdin: "null",
        stdout: "piped",
        stderr: "piped",
      }).spawn();
      const errors = new Response(server.stderr).text();
      let printed = "";
      for await (const text of server.stdout.pipeThrough(new TextDecoderStream())) {
        if ((printed += text).includes("\n")) break;
      }
      if (!printed) throw new Error(`the workspace did not start: ${await errors}`);
      const address = new URL(/http:\S+/.exec(printed)![0]);
      const headers = { Authorization: `Bearer ${address.searchParams.get("token")}` };
      const get = (route: string, init = {}) =>
        fetch(new URL(route, address), { headers, ...init });
      return {
        get,
        async post(command: string, input: object) {
          const route = `/api/operations/${command.replace(" ", "/")}`;
          const response = await get(route, { method: "POST", body: JSON.stringify(input) });
          return { status: response.status, body: await response.json() };
        },
        async [Symbol.asyncDispose]() {
          server.kill();
          await Promise.all([server.status, errors]);
        },
      };
    },
  };
}

export type Checkout = Awaited<ReturnType<typeof openCheckout>>;

/** Each project has a project list of its own, which lies outside its tree. */
export function configFolder(project: Project): string {
  return `${project.root}-config`;
}

/** Where the worktrees of a repository keep what they share. */
export function sharedFolder(project: Project): string {
  return join(project.root, ".git/stepwell");
}

function placeOf(project: Project) {
  const env = { ...Deno.env.toObject(), ...TEST_ENV, STEPWELL_CONFIG_DIR: configFolder(project) };
  return { cwd: project.root, env };
}
