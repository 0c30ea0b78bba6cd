/** Who is calling: the name that signs a note, and the one under which items are held. */
import { basename } from "pathe";
import { smallHash } from "../base/small_hash.ts";
import { gitUserName } from "../git/user.ts";
import { host } from "../host/mod.ts";
import { requiredTitle } from "../plan/edit/caller_text.ts";
import type { Actor } from "../plan/edit/claims.ts";
import { type Holder, splitAssignee } from "../plan/item/state.ts";
import type { Caller } from "./caller.ts";

export interface ActorRequest {
  /** The name that the caller gave. */
  assignee?: string;
  /** Only `false` may record anything. */
  dryRun?: boolean;
}

/**
 * A name that was given, or set in `STEPWELL_ACTOR`, counts as it is. Otherwise it is the agent's
 * client's or the git user's, and items are held together with the worktree: "Ada (shed-3f2a)".
 */
export async function actorOf(caller: Caller, request: ActorRequest = {}): Promise<Actor> {
  // In a script, a blank name is an unset variable; from a model, it is a placeholder.
  if (request.assignee !== undefined && !caller.clientName) {
    requiredTitle("assignee", request.assignee);
  }
  const given = request.assignee?.trim() || caller.actorName;
  if (given) return { name: given, assignee: given };
  const { agent, codeRoot } = caller;
  const clientName = caller.clientName || agent?.client;
  const own = clientName || await userName(codeRoot);
  const place = placeName(codeRoot);
  const actorNamed = (name: string) => ({ name, assignee: `${name} (${place})` });
  const name = own.replace(/\s+/g, " ").trim().slice(0, 80).toWellFormed();
  if (!clientName) return actorNamed(name);
  const { takeSeat } = await import("./seats.ts");
  const seatNumbered = (number: number) => actorNamed(number === 1 ? name : `${name} ${number}`);
  return await takeSeat(caller, { seatNumbered, records: request.dryRun === false });
}

/** The name for the journal. Without one it means git's user, whom a write does not wait to ask for. */
export function knownActorName({ actorName, clientName, agent }: Caller): string | undefined {
  return actorName || clientName || agent?.client || host.env("GIT_AUTHOR_NAME")?.trim() ||
    undefined;
}

/** Tells the claims of this worktree from those of others, and those that came from another clone. */
export function isHeldIn({ codeRoot, store }: Caller): (holder: Holder) => boolean {
  const here = placeName(codeRoot);
  // Where all clones write to one plan, a claim that names no place may be from any of them.
  const unnamed = store.travelsWithCode ? here : undefined;
  return ({ worktree, assignee = "" }) =>
    !worktree && (splitAssignee(assignee).place ?? unnamed) === here;
}

export async function userName(codeRoot: string): Promise<string> {
  return host.env("GIT_AUTHOR_NAME")?.trim() ||
    await gitUserName(codeRoot) ||
    host.env(host.isWindows ? "USERNAME" : "USER") || "someone";
}

/** Two clones often have one folder name, and a claim travels between them with its commit. */
function placeName(codeRoot: string): string {
  const path = host.stat(codeRoot) ? host.realPath(codeRoot) : codeRoot;
  const machine = host.hostname().split(".")[0];
  const folder = basename(path).replace(/\s+/g, " ").slice(0, 40).toWellFormed();
  return `${folder}-${smallHash(`${machine}:${path}`).toString(16).padStart(4, "0")}`;
}
