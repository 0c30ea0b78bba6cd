/**
 * The first program in a sandbox on Linux, whose network has only a loopback of its own. It passes
 * some ports of that on to socket files, where the proxy listens, and then runs the command.
 */
import { host } from "../../host/mod.ts";
import { currentRuntime } from "../../host/self.ts";

/** It is text, so that the runtime can start it without loading stepwell. */
const SCRIPT = `(async () => {
  const [net, { spawn }, { constants }, { default: process }] = await Promise.all(
    ["net", "child_process", "os", "process"].map((name) => import("node:" + name)),
  );
  const { sockets, command: [program, ...args], variables } = JSON.parse(process.env.STEPWELL_RELAY);
  const options = { allowHalfOpen: true };
  await Promise.all(Object.entries(sockets).map(([port, path]) => new Promise((resolve) => {
    net.createServer(options, (client) => {
      const server = net.connect({ ...options, path });
      client.on("error", () => server.destroy()).pipe(server);
      server.on("error", () => client.destroy()).pipe(client);
    }).on("error", resolve).listen(Number(port), "127.0.0.1", resolve);
  })));
  // The command gets this signal too, and the sandbox must last while it cleans up.
  process.on("SIGTERM", () => {});
  spawn(program, args, { stdio: "inherit", env: variables })
    .on("error", ({ code }) => {
      process.stderr.write(program + (code === "ENOENT" ? ": command not found" : ": " + code) + "\\n");
      process.exit(code === "ENOENT" ? 127 : 126);
    })
    .on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
})()`;

interface Relayed {
  /** The socket file for each port. */
  sockets: Record<number, string>;
  command: readonly string[];
  /** The command's environment. The relay itself has none, so nothing in it slows its start. */
  variables: Record<string, string | undefined>;
}

export function relayCommand(relayed: Relayed): { argv: string[]; env: Record<string, string> } {
  const args = {
    node: ["--eval", SCRIPT],
    deno: ["eval", "--no-config", "--no-npm", "--ext=js", SCRIPT],
    binary: ["--sandbox-relay"],
  }[currentRuntime()];
  const env = { STEPWELL_RELAY: JSON.stringify(relayed), HOME: "/tmp/.relay" };
  return { argv: [host.execPath(), ...args], env };
}

/** For the compiled binary, which takes no script. */
export async function runRelay(): Promise<void> {
  await import(`data:text/javascript,${encodeURIComponent(SCRIPT)}`);
}
