import { defineOperation } from "../../operations/operation.ts";
import { openWorkspace, serverParams } from "./open_workspace.ts";

export const operation = defineOperation({
  summary: "Open the recorded runs in the browser.",
  details: "This is `stepwell web`, opened on its Runs page. The page starts no command.",
  examples: ["stepwell pipeline dashboard"],
  effect: "read",
  sharing: "none",
  interruptible: true,
  params: serverParams,
  run: (input, context) => openWorkspace({ ...input, page: "runs" }, context),
});
