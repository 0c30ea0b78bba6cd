/** The few faults that every command looks for, without a whole validation. */
import { quote } from "../../base/error.ts";
import { type Plan, repeatedItems } from "../plan.ts";
import type { Problem } from "./codes.ts";

/** What a reader adds to its result. */
export interface Damaged {
  /** Why the answer may not be what the files mean. Absent if there is no such doubt. */
  damage?: string[];
}

const DOUBLED_SHOWN = 5;

/** The faults that would make a reader pass off one of two versions, or nothing, as fact. */
export function damageOf(plan: Plan): string[] | undefined {
  const { items } = plan;
  const damage = [
    ...conflictMarkers(plan).slice(0, 1).map(({ file, line }) =>
      `${file}:${line} has an unresolved merge conflict, so this may show one side or both`
    ),
    ...repeatedItems(plan).slice(0, DOUBLED_SHOWN).map(({ id, line }) =>
      `two items have the ID ${id}, on lines ${items.get(id)!.line} and ${line} of BACKLOG.md`
    ),
    ...items.size === 0 && plan.backlog.looseTasks.length > 0
      ? ["BACKLOG.md has open tasks that are not read as items"]
      : [],
  ];
  return damage.length > 0
    ? [...damage, "`stepwell validate` says how to mend the plan"]
    : undefined;
}

/** The markers that a merge has left. */
export function conflictMarkers(plan: Plan): Problem[] {
  return [...plan.files.values()]
    .filter(({ text }) => ["<", ">", "|"].some((sign) => text.includes(sign.repeat(7))))
    .flatMap((file) =>
      file.outline.filter(({ kind }) => kind === "conflict").map(({ start }): Problem => {
        const subject = file.lineAt(start);
        const message = `merge conflict marker ${quote(subject)}`;
        const line = file.lineNumberAt(start);
        return { code: "CONFLICT_MARKER", file: file.path, line, subject, message };
      })
    );
}
