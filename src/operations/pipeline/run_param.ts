import { optional, text } from "../params.ts";

/** Which recorded run a command reads. */
export const runParam = optional(
  text("An id, its prefix, latest (default) or previous.", { placeholder: "RUN" }),
);
