import { spawn } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import { crowd } from "./crowd.ts";
import { teamTest } from "./support.ts";

teamTest("8 clones each add 10 items and claim from 20, all at once", async () => {
  await crowd({ size: 8, adds: 10, items: 20 });
});

teamTest("clones take turns through a git server on loopback", async () => {
  const daemon = ["daemon", "--inetd", "--export-all", "--enable=receive-pack"];
  const served = [];
  const server = net.createServer({ allowHalfOpen: true }, (socket) => {
    const child = spawn("git", daemon, { stdio: ["pipe", "pipe", "ignore"] });
    socket.on("error", () => {}).pipe(child.stdin.on("error", () => {}));
    child.stdout.pipe(socket);
    served.push(once(child, "close").then(() => socket.destroySoon()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    const serve = (folder) => `git://127.0.0.1:${server.address().port}${folder}`;
    await crowd({ size: 3, adds: 2, items: 3, serve });
  } finally {
    await Promise.all(served);
    await once(server.close(), "close");
  }
});
