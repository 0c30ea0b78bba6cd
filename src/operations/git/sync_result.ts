import type { GitFailure } from "../../git/run.ts";
import type { Pulled, PullPreview } from "./pull.ts";
import type { Pushed, PushPreview } from "./push.ts";
import type { SyncStatus } from "./sync_status.ts";

/** What `sync` found or did. What git refuses is a result, not an error. */
export type SyncResult =
  | { direction?: undefined } & (SyncStatus | GitFailure)
  | { direction: "pull"; dryRun: true } & (PullPreview | GitFailure)
  | { direction: "pull"; dryRun: false } & (Pulled | GitFailure)
  | { direction: "push"; dryRun: true } & (PushPreview | GitFailure)
  | { direction: "push"; dryRun: false } & (Pushed | GitFailure);
