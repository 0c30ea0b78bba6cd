/** Writes to the demo project that change two files each, with the clock fixed. */
import { operation as undo } from "../../src/operations/history/undo.ts";
import { operation as archive } from "../../src/operations/plan/archive.ts";
import { operation as progress } from "../../src/operations/plan/progress_update.ts";
import { createContext } from "../../src/operations/context.ts";
import { parseInput } from "../../src/operations/operation.ts";

export const WRITES = {
  archive: [archive, { id: "H5", note: "queued" }],
  completion: [progress, { phase: "2", step: ["2.3", "2.4", "2.5"], status: "done" }],
  undo: [undo, { steps: 2 }],
};

export async function write(root, name) {
  const [operation, input] = WRITES[name];
  const context = createContext(operation, {
    surface: "library",
    catalog: [],
    givenRoot: root,
    now: () => new Date(2027, 0, 1),
  });
  return await operation.run(parseInput(operation.params, { ...input, dryRun: false }), context);
}
