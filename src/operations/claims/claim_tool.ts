import { defineOperation, parseInput } from "../operation.ts";
import { flag } from "../params.ts";
import { offline, writeParams } from "../plan_params.ts";
import { claimParams, operation as claim } from "./claim.ts";
import { operation as release } from "./release.ts";

export const operation = defineOperation({
  summary: "Take the best ready item, or a given one, so no other agent does. " +
    "Returns all about it.",
  examples: [],
  effect: "write",
  params: {
    ...claimParams,
    release: flag("Release this id instead"),
    offline: { ...offline, hidden: true },
    ...writeParams,
  },

  run: (input, context) =>
    input.release
      ? release.run(parseInput(release.params, input), context)
      : claim.run(parseInput(claim.params, input), context),
});
