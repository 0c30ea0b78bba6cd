import { defineOperation } from "../operation.ts";
import { text } from "../params.ts";

export const operation = defineOperation({
  summary: "Return the text, as a test.",
  examples: [],
  effect: "read",
  root: "none",
  params: { text: text("") },
  run: ({ text }): string => text,
});
