/**
 * Tells apart the agents of one client in one folder. Each has a numbered seat, through its MCP
 * server or its session. A new one takes over a seat whose agent has ended, along with its item.
 */
import * as z from "zod/mini";
import { host } from "../host/mod.ts";
import type { Actor } from "../plan/edit/claims.ts";
import { BACKLOG } from "../plan/format/paths.ts";
import { identityOf, isRunning, ownIdentity, type ProcessIdentity } from "../process/identity.ts";
import { ListFile } from "../store/lists/list_file.ts";
import { ensureLocalFolder, LOCAL_FOLDER } from "../store/local_folder.ts";
import { loadPlan } from "../store/plan/load.ts";
import type { Caller } from "./caller.ts";

interface Seat extends ProcessIdentity {
  assignee: string;
  /** Set for an agent on the command line, whose process is then its client's. */
  session?: string;
  /** When its agent last wrote, in milliseconds. */
  at: number;
}

interface SeatRequest {
  seatNumbered(number: number): Actor;
  /** A preview only looks which seat it would get. */
  records: boolean;
}

/** An agent whose process cannot be asked counts as alive for this long. */
const SILENCE_MS = 60 * 60 * 1000;
const UNKNOWN_PROCESS: ProcessIdentity = { pid: 0, started: "0", place: "" };

const file = new ListFile<Seat>("seats.json", {
  key: "seats",
  entry: z.object({ assignee: z.string() }),
});

export async function takeSeat(
  { codeRoot, planRoot, agent }: Caller,
  { seatNumbered, records }: SeatRequest,
): Promise<Actor> {
  const { items } = await loadPlan(planRoot, { only: [BACKLOG] });
  const holders = new Set(
    Array.from(items.values(), (item) => item.status === "doing" && item.assignee),
  );
  const self = agent
    ? { ...(agent.pid && identityOf(agent.pid)) || UNKNOWN_PROCESS, session: agent.session }
    : ownIdentity();
  const isOwn = ({ pid, started, place, session }: Seat) =>
    agent
      ? session === agent.session
      : pid === self.pid && started === self.started && place === self.place;
  const choose = (seats: readonly Seat[]): Actor => {
    const others = new Set(seats.filter(isAlive).map(({ assignee }) => assignee));
    const own = seats.filter(isOwn).map(({ assignee }) => assignee);
    const all = Array.from(
      { length: seats.length + holders.size + 1 },
      (_, index) => seatNumbered(index + 1),
    );
    const free = all.filter(({ assignee }) => !others.has(assignee));
    return all.find(({ assignee }) => own.includes(assignee)) ??
      free.find(({ assignee }) => holders.has(assignee)) ?? free[0]!;
  };
  if (!records) return choose(file.read(`${codeRoot}/${LOCAL_FOLDER}`));
  let actor!: Actor;
  await file.update(ensureLocalFolder(codeRoot), (seats) => {
    const { assignee } = actor = choose(seats);
    const seat = { assignee, ...self, at: Date.now() };
    return [...seats.filter((other) => other.assignee !== assignee), seat];
  });
  return actor;
}

function isAlive(seat: Seat): boolean {
  return isRunning(seat) ?? Date.now() - seat.at < Math.min(SILENCE_MS, host.uptimeMs());
}
