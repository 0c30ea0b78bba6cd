import { host } from "../host/mod.ts";

/**
 * Calls `listener` on Ctrl-C, a request to terminate or the closing of the terminal, until the
 * returned function is called.
 */
export function onInterrupt(listener: () => void): () => void {
  const stops = [
    host.onSignal("SIGINT", listener),
    host.onSignal(host.isWindows ? "SIGBREAK" : "SIGTERM", listener),
  ];
  if (!host.isWindows) stops.push(host.onSignal("SIGHUP", isDetached() ? () => {} : listener));
  return () => stops.forEach((stop) => stop());
}

/** The runtimes undo what `nohup` does to the signal, so it is known by where the output goes. */
function isDetached(): boolean {
  return !host.stderr.isTerminal() && host.stat("/dev/stdout")?.kind === "file";
}
