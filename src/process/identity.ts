import { host } from "../host/mod.ts";
import { linuxProcess } from "./linux.ts";

/** Names a process so that another one can later tell whether it still runs. */
export interface ProcessIdentity {
  pid: number;
  /** Tells it from a later process with the same id; "0" where the system does not say. */
  started: string;
  /** The machine or container in which `pid` has a meaning. Letters and digits only. */
  place: string;
}

let own: ProcessIdentity | undefined;

export function ownIdentity(): ProcessIdentity {
  return own ??= {
    pid: host.pid,
    started: linuxProcess(host.pid)?.started ?? "0",
    // Containers can share a host name, but hardly the start time of their first process.
    place: host.hostname().replace(/[^A-Za-z0-9]/g, "").slice(0, 40) +
      (linuxProcess(1)?.started ?? ""),
  };
}

/** Gives nothing for a process that cannot be seen from here, as from within a sandbox. */
export function identityOf(pid: number): ProcessIdentity | undefined {
  const identity = { ...ownIdentity(), pid, started: linuxProcess(pid)?.started ?? "0" };
  return isRunning(identity) ? identity : undefined;
}

/** Whether the process runs, or `undefined` if it is elsewhere and so cannot be asked. */
export function isRunning(identity: ProcessIdentity): boolean | undefined {
  if (identity.place !== ownIdentity().place) return undefined;
  const found = linuxProcess(identity.pid);
  if (!found) return host.isProcessAlive(identity.pid);
  return found.state !== "Z" && found.started === identity.started;
}
