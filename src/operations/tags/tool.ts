import { actionTool } from "../action_tool.ts";
import type { Operation } from "../operation.ts";
import { operation as add } from "./add.ts";
import { operation as remove } from "./delete.ts";
import { operation as list } from "./list.ts";
import { operation as rename } from "./rename.ts";
import { operation as update } from "./update.ts";

export const operation: Operation = actionTool(
  "List tags with counts, or add, update, rename or delete one.",
  { list, add, update, rename, delete: remove },
);
