import assert from "node:assert/strict";
import path from "node:path";
import { REPOSITORY } from "../support/project.ts";

export const RELEASED = path.join(REPOSITORY, "fixtures", "released");

/** Objects may have gained keys, but a list must have just these elements. */
export function assertHolds(actual, expected) {
  const cut = (value, like) => {
    if (Array.isArray(value)) return value.map((element, at) => cut(element, like?.[at]));
    if (!value || typeof value !== "object" || typeof like !== "object") return value;
    return Object.fromEntries(Object.keys(like).map((key) => [key, cut(value[key], like[key])]));
  };
  assert.deepEqual(cut(actual, expected), expected);
}
