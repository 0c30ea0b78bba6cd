/** A git server on loopback, which can pretend to be far away. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import type { Readable, Writable } from "node:stream";
import { setTimeout as pause } from "node:timers/promises";

interface GitServer extends AsyncDisposable {
  urlOf(folder: string): string;
  /** How many fetches and pushes it has been asked for. */
  readonly connections: number;
}

export async function serveGit(
  folders: readonly string[],
  { roundTripMs = 0 } = {},
): Promise<GitServer> {
  const served: Promise<void>[] = [];
  const answer = async (socket: Socket) => {
    socket.on("error", () => {});
    // The handshake of TCP takes one round trip.
    await pause(roundTripMs);
    const options = ["--inetd", "--export-all", "--enable=receive-pack"];
    const git = spawn("git", ["daemon", ...options, ...folders], {
      stdio: ["pipe", "pipe", "ignore"],
    });
    git.stdin.on("error", () => {});
    await Promise.all([
      relay(socket, git.stdin, roundTripMs / 2),
      relay(git.stdout, socket, roundTripMs / 2),
      once(git, "close"),
    ]);
    socket.destroy();
  };
  const server = createServer(
    { allowHalfOpen: true, noDelay: true },
    (socket) => served.push(answer(socket)),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    urlOf: (folder) => `git://127.0.0.1:${(server.address() as AddressInfo).port}${folder}`,
    get connections() {
      return served.length;
    },
    async [Symbol.asyncDispose]() {
      await Promise.all(served);
      await once(server.close(), "close");
    },
  };
}

function relay(from: Readable, to: Writable, delayMs: number): Promise<void> {
  let queue: Promise<unknown> = Promise.resolve();
  const later = (step: () => void) => queue = Promise.all([queue, pause(delayMs)]).then(step);
  from.on("data", (chunk) => later(() => to.write(chunk)));
  return new Promise((resolve) => {
    for (const event of ["end", "error"]) {
      from.once(event, () => later(() => to.end(resolve)).then(() => resolve()));
    }
  });
}
