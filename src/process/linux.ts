/** What Linux tells of a process. On other systems these find nothing. */
import { host } from "../host/mod.ts";

export interface LinuxProcess {
  pid: number;
  parent: number;
  group: number;
  state: string;
  /** In clock ticks since the boot. */
  started: string;
}

export function linuxProcess(pid: number): LinuxProcess | undefined {
  const status = readProc(pid, "stat");
  if (!status) return undefined;
  const fields = status.slice(status.lastIndexOf(")") + 2).split(" ");
  const [state, parent, group] = fields;
  return { pid, parent: Number(parent), group: Number(group), state: state!, started: fields[19]! };
}

export function readProc(pid: number, file: "stat" | "environ"): string {
  try {
    return new TextDecoder().decode(host.readFile(`/proc/${pid}/${file}`));
  } catch {
    // It has ended, or is another user's.
    return "";
  }
}
