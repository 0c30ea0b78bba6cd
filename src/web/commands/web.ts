import { defineOperation } from "../../operations/operation.ts";
import { openWorkspace, serverParams } from "./open_workspace.ts";

export const operation = defineOperation({
  summary: "Open the live board, graph and plan in the browser.",
  details: "It prints the address and serves until Ctrl-C. Only this machine can connect, and " +
    "only with the token in that address.",
  examples: ["stepwell web", "stepwell web --port 4000 --no-open"],
  effect: "write",
  sharing: "none",
  interruptible: true,
  params: serverParams,
  run: (input, context) => openWorkspace(input, context),
});
