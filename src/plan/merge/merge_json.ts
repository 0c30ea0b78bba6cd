/** Merges the views or the tags: objects by property, lists by each entry's name or ID. */
import { jsonIn } from "../../base/json.ts";
import { scanLines } from "../../markdown/lines.ts";
import { BYTE_ORDER_MARK } from "../../markdown/outline.ts";
import { PlanFile } from "../plan.ts";
import { mergeOrder } from "./matching.ts";
import { type MarkerStyle, mergeByLine, type MergedText, writeChunks } from "./merged_text.ts";
import {
  allThree,
  isConflict,
  mapThree,
  mergeLines,
  otherSide,
  type Side,
  SIDES,
  type Three,
  winner,
} from "./three_way.ts";

export function mergeJson(path: string, texts: Three<string>, markers?: MarkerStyle): MergedText {
  const side = winner(texts);
  if (side) return { text: texts[side], conflicts: 0 };
  const files = mapThree(texts, (text) => new PlanFile(path, text));
  const values = mapThree(texts, (text) => jsonIn(text.replace(BYTE_ORDER_MARK, "") || "{}"));
  if (allThree(values).includes(undefined)) return mergeByLine(path, texts, markers);

  const indent = /^[ \t]+/m.exec(texts.ours)?.[0] ?? "  ";
  const print = (value: unknown) =>
    scanLines(JSON.stringify(value, undefined, indent)).map((line) => ({ ...line, end: "" }));
  // Merged three times, once for each way of settling the clashes: those differ in nothing else.
  const settled = mapThree(values, (_, version) => print(mergeValues(values, version)));
  const chunks = mergeLines(settled);
  const isClean = JSON.stringify(settled.ours) === JSON.stringify(settled.theirs);
  const showsClash = isClean || chunks.some(isConflict);
  return writeChunks(showsClash ? chunks : [settled], files, markers);
}

function mergeValues(values: Three<unknown>, inClash: keyof Three<unknown>): unknown {
  const side = winner(mapThree(values, (value) => JSON.stringify(value)));
  if (side) return values[side];
  const { ours, theirs } = values;
  const isList = Array.isArray(ours);
  const members = mapThree(values, membersOf);
  const haveOneShape = isObject(ours) && isObject(theirs) && isList === Array.isArray(theirs);
  const repeatsEntries = allThree(values).some((value) =>
    Array.isArray(value) && membersOf(value).size < value.length
  );
  if (!haveOneShape || repeatsEntries) return values[inClash];
  if (isList) {
    for (const side of SIDES) members[side] = underOldNames(members, side);
  }
  const merged = mergeOrder(mapThree(members, (all) => [...all.keys()]))
    .map((key) => [key, mergeValues(mapThree(members, (all) => all.get(key)), inClash)] as const)
    .filter(([, value]) => value !== undefined);
  return isList ? merged.map(([, value]) => value) : Object.fromEntries(merged);
}

/** Keys an entry that the side only renamed by its old name, where the other side still has it. */
function underOldNames(members: Three<Map<string, unknown>>, side: Side): Map<string, unknown> {
  const [base, own, other] = [members.base, members[side], members[otherSide(side)]];
  const gone = new Map(
    [...base].filter(([key]) => !own.has(key) && other.has(key))
      .map(([key, entry]) => [apartFromName(entry), key]),
  );
  gone.delete(undefined);
  return new Map(Array.from(own, ([key, entry]) => {
    const rest = apartFromName(entry);
    const old = base.has(key) || other.has(key) ? undefined : gone.get(rest);
    if (old) gone.delete(rest);
    return [old ?? key, entry];
  }));
}

/** Nothing for an entry that has no name, or only a name. */
function apartFromName(entry: unknown): string | undefined {
  const isNamed = isObject(entry) && "name" in entry && Object.keys(entry).length > 1;
  return isNamed ? JSON.stringify({ ...entry, name: undefined }) : undefined;
}

function membersOf(value: unknown): Map<string, unknown> {
  if (!Array.isArray(value)) return new Map(isObject(value) ? Object.entries(value) : []);
  return new Map(value.map((entry) => [JSON.stringify(entry?.name ?? entry?.id ?? entry), entry]));
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}
