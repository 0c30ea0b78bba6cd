/** What signals do to a command. */
import { host } from "../host/mod.ts";

/** Lets a command that `nohup` has started carry on when its terminal closes. */
export function honourNohup(): void {
  if (isDetached()) host.onSignal("SIGHUP", () => {});
}

/**
 * Calls `listener` on Ctrl-C, a request to terminate or the closing of the terminal, until the
 * returned function is called.
 */
export function onInterrupt(listener: () => void): () => void {
  const stops = [
    host.onSignal("SIGINT", listener),
    host.onSignal(host.isWindows ? "SIGBREAK" : "SIGTERM", listener),
  ];
  if (!host.isWindows && !isDetached()) stops.push(host.onSignal("SIGHUP", listener));
  return () => stops.forEach((stop) => stop());
}

/** The runtimes undo what `nohup` does to the signal, so it is known by where the output goes. */
function isDetached(): boolean {
  if (host.isWindows || host.stderr.isTerminal()) return false;
  try {
    return host.stat("/dev/stdout")?.kind === "file";
  } catch {
    // A sandbox may forbid the look.
    return false;
  }
}
