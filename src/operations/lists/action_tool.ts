import { usageError } from "../../base/error.ts";
import { defineOperation, type Operation, parseInput } from "../operation.ts";
import { choice, optional, type Params } from "../params.ts";
import { writeParams } from "../plan_params.ts";

/**
 * One tool for several operations, chosen by `action`: clients allow few tools. The first action
 * is the default, and the first to name a parameter describes it.
 */
export function actionTool(summary: string, actions: Record<string, Operation>): Operation {
  const names = Object.keys(actions);
  const params: Params = { action: optional(choice(`Default: ${names[0]}`, { values: names })) };
  for (const action of Object.values(actions)) {
    for (const [name, param] of Object.entries(action.params)) params[name] ??= optional(param);
  }
  return defineOperation({
    summary,
    examples: [],
    effect: "destroy",
    params,
    run({ action = names[0], ...input }, context) {
      const chosen = actions[action as string]!;
      // What all writes take does no harm to a list, and `root` is the server's.
      const stray = Object.keys(input).find((name) =>
        name in params && !(name in chosen.params) && !(name in writeParams)
      );
      if (stray) {
        throw usageError(
          `the action ${action} takes no ${stray}`,
          "Check `action`, or leave it out.",
        );
      }
      return chosen.run(parseInput(chosen.params, input), context);
    },
  });
}
