import { usageError } from "../../base/error.ts";
import type { Context } from "../operation.ts";

/** In a script, a blank ID is an unset variable; from a model, it is a placeholder. */
export function refuseBlankId({ id }: { id?: string }, { mayFillPlaceholders }: Context): void {
  if (id?.trim() !== "" || mayFillPlaceholders) return;
  throw usageError("the ID is blank", "Give an ID, or leave it out for the item that you hold.");
}
