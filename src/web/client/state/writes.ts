/** Every change that the page makes, with its notice and its Undo. */
import { StepwellError } from "../../../base/error.ts";
import type { Applied } from "../../../operations/writing.ts";
import type { PriorityIcon } from "../../../plan/format/vocabulary.ts";
import type { ItemView } from "../../../plan/query/item_view.ts";
import type { Receipt } from "../../protocol.ts";
import {
  call,
  type Command,
  hasCode,
  type Result,
  run,
  type Watcher,
  type WebInput,
} from "./api.ts";
import { type ItemName, showItem } from "./data.ts";
import { refresh } from "./live.ts";
import { showFailure } from "./notices.ts";
import { projectId } from "./route.ts";
import { offerUndo, undoWrites } from "./undo.ts";

interface WriteOptions {
  project?: string;
  /** Default: what the operation says of itself. */
  message?: string;
  /** With one, `done` runs the item's checks. */
  watcher?: Watcher;
}

/** What an `update` changes about an item. */
export type ItemChange = Omit<WebInput<"update">, "id">;

/** Where an `update` puts an item. */
export type ItemPosition = Pick<ItemChange, "position" | "section"> & { priority?: PriorityIcon };

type Written<C extends Command> = Applied & Extract<Result<C>, { applied: true }>;
type Apply = <C extends Command>(command: C, input: WebInput<C>) => Promise<Written<C>>;

export function write<C extends Command>(
  command: C,
  input: WebInput<C>,
  options?: WriteOptions,
): Promise<Written<C>> {
  return writeTogether((apply) => apply(command, input), options);
}

/** Several writes with one Undo. If one is refused, those before it are taken back. */
export async function writeTogether<T extends Applied>(
  writes: (apply: Apply) => Promise<T>,
  { project = projectId.peek()!, message, watcher }: WriteOptions = {},
): Promise<T> {
  const made: Partial<Receipt>[] = [];
  const warnings: string[] = [];
  const takeBack = () => undoWrites(made, project);
  try {
    const result = await writes(async <C extends Command>(command: C, input: WebInput<C>) => {
      const given = { ...input, dryRun: false };
      const applied = await (watcher && command === "done"
        ? run("done", given, { project, watcher })
        : call(command, given, { project })) as Written<C>;
      if (applied.entry !== undefined) {
        made.push(applied);
      }
      warnings.push(...warningsOf(applied));
      return applied;
    });
    const { ok, messages } = result.verification;
    const outcome = message ?? (ok ? messages[0]! : "Saved, but findings remain");
    if (made.length > 0) {
      offerUndo({ project, message: outcome, takeBack, warnings: [...new Set(warnings)] });
    }
    return result;
  } catch (error) {
    await takeBack().catch(showFailure);
    throw error;
  } finally {
    refresh(["plan"]);
  }
}

function warningsOf({ warnings = [], worktreeWarnings = [], verification }: Applied): string[] {
  // A finding's code is for programs.
  const findings = verification.messages.map((message) => message.replace(/^[A-Z_]+: /, ""));
  return [...verification.ok ? [] : findings, ...warnings, ...worktreeWarnings];
}

/** The input of an `update` that is worked out from the item as it is now, and holds only for that. */
export async function updateFrom(
  { id, project }: ItemName,
  change: (item: ItemView) => ItemChange,
): Promise<WebInput<"update">> {
  const { item } = await showItem({ id, project });
  if (item) return { id, ifRaw: item.raw, ...change(item) };
  throw new StepwellError("ITEM_ARCHIVED", `${id} is archived`, {
    hint: "Reopen it to change it.",
  });
}

/** Changes an item without overwriting what someone else has just done to it. */
export async function editItem(
  name: ItemName,
  change: (item: ItemView) => ItemChange,
  message?: string,
): Promise<unknown> {
  const save = async () =>
    write("update", await updateFrom(name, change), { project: name.project, message });
  return await save().catch((error) =>
    hasCode(error, "ITEM_CHANGED") ? save() : Promise.reject(error)
  );
}
