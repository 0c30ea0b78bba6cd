/**
 * Tells apart the agents of one MCP client in one folder. Each live server has a numbered seat, and
 * a new one takes over a seat whose server has ended, along with the item that it holds.
 */
import * as z from "zod/mini";
import { host } from "../host/mod.ts";
import type { Actor } from "../plan/edit/claims.ts";
import { BACKLOG } from "../plan/format/paths.ts";
import { isRunning, ownIdentity, type ProcessIdentity } from "../process/identity.ts";
import { ListFile } from "../store/lists/list_file.ts";
import { ensureLocalFolder, LOCAL_FOLDER } from "../store/local_folder.ts";
import { loadPlan } from "../store/plan/load.ts";
import type { Caller } from "./caller.ts";

interface Seat extends ProcessIdentity {
  assignee: string;
  /** When its server last wrote, in milliseconds. */
  at: number;
}

export interface SeatRequest {
  seatNumbered(number: number): Actor;
  /** A preview only looks which seat it would get. */
  records: boolean;
}

/** A server in another container cannot be asked, and counts as alive for this long. */
const SILENCE_MS = 60 * 60 * 1000;

const file = new ListFile<Seat>("seats.json", {
  key: "seats",
  entry: z.object({ assignee: z.string() }),
});

export async function takeSeat(
  { codeRoot, planRoot }: Caller,
  { seatNumbered, records }: SeatRequest,
): Promise<Actor> {
  const { items } = await loadPlan(planRoot, { only: [BACKLOG] });
  const holders = new Set(
    Array.from(items.values(), (item) => item.status === "doing" && item.assignee),
  );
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
    const seat = { assignee, ...ownIdentity(), at: Date.now() };
    return [...seats.filter((other) => other.assignee !== assignee), seat];
  });
  return actor;
}

function isOwn({ pid, started, place }: Seat): boolean {
  const own = ownIdentity();
  return pid === own.pid && started === own.started && place === own.place;
}

function isAlive(seat: Seat): boolean {
  return isRunning(seat) ?? Date.now() - seat.at < Math.min(SILENCE_MS, host.uptimeMs());
}
