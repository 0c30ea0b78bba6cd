import type { PriorityIcon } from "../../../plan/format/vocabulary.ts";

/** Part of the input of `update`. */
export interface Place {
  position?: string;
  section?: string;
  priority?: PriorityIcon;
}
