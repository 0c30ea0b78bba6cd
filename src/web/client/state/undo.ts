/** The changes that this tab can take back. Each belongs to one project. */
import { ALL_PROJECTS, type Receipt } from "../../protocol.ts";
import { asFailure, call, hasCode } from "./api.ts";
import { refresh } from "./live.ts";
import { dismiss, notify, notifyOfChange, type Toast } from "./notices.ts";
import { projectId } from "./route.ts";

interface Change extends Pick<Toast, "message" | "warnings"> {
  project: string;
  takeBack(): Promise<unknown>;
}

/** No second try gets past these. */
const FINAL_REFUSALS = ["UNDO_CONFLICT", "UNKNOWN_ENTRY", "NOTHING_TO_UNDO"];

const changes = new Map<Change, Toast>();
/** One at a time, so that each knows whether the one before it went through. */
let undoing = Promise.resolve();

/** Tells of a change, and keeps the way back for the notice's button and for the shortcut. */
export function offerUndo(change: Change): void {
  const { message, warnings } = change;
  const toast = { message, warnings, actions: [{ label: "Undo", run: () => undo(() => change) }] };
  changes.set(change, toast);
  notifyOfChange(toast);
}

/** Takes back this tab's last change to what it shows, and never an agent's. */
export function undoLast(): void {
  const shown = projectId.peek();
  undo(() =>
    [...changes.keys()].findLast(({ project }) => shown === project || shown === ALL_PROJECTS)
  );
}

/** Takes writes back, the last first. Those that are undone leave the list, so it can go on later. */
export async function undoWrites(writes: Partial<Receipt>[], project: string): Promise<void> {
  for (; writes.length > 0; writes.pop()) {
    const { entry, receipt } = writes.at(-1)!;
    try {
      await call("undo", { entry, dryRun: false }, { project, receipt });
    } catch (error) {
      // The reply to an earlier try was lost, or someone else has undone it.
      if (!hasCode(error, "ALREADY_UNDONE")) throw error;
    }
  }
}

function undo(pick: () => Change | undefined): void {
  undoing = undoing.then(async () => {
    const change = pick();
    if (!change || !changes.has(change)) return notify({ message: "Nothing to undo in this tab" });
    dismiss(changes.get(change)!);
    try {
      await change.takeBack();
      changes.delete(change);
      notify({ message: `Undone: ${change.message}` });
    } catch (error) {
      const { code, message, hint } = asFailure(error);
      const isFinal = FINAL_REFUSALS.includes(code);
      if (isFinal) changes.delete(change);
      notify({
        message: `Not undone: ${change.message}`,
        hint: `${message}. ${isFinal ? "The next Undo goes to the change before it." : hint}`,
        actions: isFinal ? [] : [{ label: "Try again", run: () => undo(() => change) }],
      });
    }
    refresh();
  });
}
