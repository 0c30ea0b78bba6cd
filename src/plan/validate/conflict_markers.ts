import { quote } from "../../base/error.ts";
import type { Plan } from "../plan.ts";
import type { Problem } from "./codes.ts";

/** The markers that a merge has left. Most commands ask for these, and for no other check. */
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
