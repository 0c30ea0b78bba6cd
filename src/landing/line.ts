/**
 * The landing queue across machines. Each runner publishes its own entries with a ticket, and all
 * sort them alike. The order only saves runs: what lands is still decided by the trunk's own tip.
 */
import type { PushResult, RefUpdate, RemoteFailure } from "../git/remote.ts";

/** The changes between two commits. */
export interface Changes {
  base: string;
  head: string;
}

export interface Place {
  id: string;
  /** The lowest goes first. */
  ticket: number;
  /** Absent if this machine cannot check that work, and so must wait until it has landed. */
  work?: Changes;
}

/** The trunk, and the places that other machines held in the same moment. */
export interface Survey {
  tip: string;
  others: readonly Place[];
}

export interface Line {
  survey(trunk: string): Promise<Survey | RemoteFailure>;
  /** Says which places this runner holds. It does not wait for the remote. */
  announce(places: readonly Required<Place>[]): void;
  /** Makes a push that fails as a whole if another machine has taken this runner's items over. */
  fence(push: (along: readonly RefUpdate[]) => Promise<PushResult>): Promise<PushResult>;
}
