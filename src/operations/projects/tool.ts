import { actionTool } from "../action_tool.ts";
import type { Operation } from "../operation.ts";
import { operation as add } from "./add.ts";
import { operation as list } from "./list.ts";
import { operation as remove } from "./remove.ts";
import { operation as update } from "./update.ts";

export const operation: Operation = actionTool(
  "List the user's projects with figures. add, update and remove have no preview.",
  { list, add, update, remove },
);
