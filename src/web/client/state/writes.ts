/** Every change that the page makes, with its notice and its Undo. */
import { signal } from "@preact/signals";
import { StepwellError } from "../../../base/error.ts";
import type { ItemView } from "../../../operations/item_view.ts";
import type { Applied } from "../../../operations/writing.ts";
import { asFailure, call, type Command, hasCode, type Result, type WebInput } from "./api.ts";
import { type ItemName, showItem } from "./data.ts";
import { refresh } from "./live.ts";
import { projectId } from "./route.ts";

interface Toast {
  message: string;
  /** Makes it a failure. */
  hint?: string;
  /** What the operation warned of. */
  warnings?: readonly string[];
  undo?(): void;
}

export interface WriteOptions {
  project?: string;
  /** Default: what the operation says of itself. */
  message?: string;
}

/** What an `update` changes about an item. */
export type ItemChange = Omit<WebInput<"update">, "id">;

type Written<C extends Command> = Applied & Extract<Result<C>, { applied: true }>;
type Apply = <C extends Command>(command: C, input: WebInput<C>) => Promise<Written<C>>;
type Undo = () => Promise<unknown>;

const TOAST_MS = { notice: 7000, failure: 15_000 };
const SHOWN_TOASTS = 3;

export const toasts = signal<Toast[]>([]);
const undos: (() => void)[] = [];

export function notify(toast: Toast): void {
  toasts.value = [...toasts.value, toast].slice(-SHOWN_TOASTS);
  setTimeout(() => dismiss(toast), needsReading(toast) ? TOAST_MS.failure : TOAST_MS.notice);
}

function needsReading({ hint, warnings = [] }: Toast): boolean {
  return hint !== undefined || warnings.length > 0;
}

export function dismiss(toast: Toast): void {
  toasts.value = toasts.value.filter((other) => other !== toast);
}

export function showFailure(error: unknown): void {
  const { message, hint } = asFailure(error);
  notify({ message, hint });
}

/** Tells of a change, and keeps the way back for the notice's button and for the shortcut. */
export function offerUndo(message: string, takeBack: Undo, warnings?: readonly string[]): void {
  const undo = () => {
    undos.splice(undos.indexOf(undo), 1);
    dismiss(toast);
    takeBack().then(() => notify({ message: `Undone: ${message}` }), showFailure)
      .finally(() => refresh());
  };
  const toast = { message, warnings, undo };
  undos.push(undo);
  // Of the changes that went smoothly, only the latest keeps its notice.
  toasts.value = toasts.value.filter(needsReading);
  notify(toast);
}

/** Takes back this tab's last change, and never an agent's. */
export function undoLast(): void {
  const undo = undos.at(-1) ?? (() => notify({ message: "Nothing to undo in this tab" }));
  undo();
}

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
  { project = projectId.peek(), message }: WriteOptions = {},
): Promise<T> {
  const entries: number[] = [];
  const warnings: string[] = [];
  const takeBack = async () => {
    for (const entry of entries.toReversed()) await call("undo", { entry, dryRun: false }, project);
  };
  try {
    const result = await writes(async <C extends Command>(command: C, input: WebInput<C>) => {
      const applied = await call(command, { ...input, dryRun: false }, project) as Written<C>;
      if (applied.entry !== undefined) entries.push(applied.entry);
      warnings.push(...warningsOf(applied));
      return applied;
    });
    const { ok, messages } = result.verification;
    const outcome = message ?? (ok ? messages[0]! : "Saved, but findings remain");
    if (entries.length > 0) offerUndo(outcome, takeBack, [...new Set(warnings)]);
    return result;
  } catch (error) {
    await takeBack();
    throw error;
  } finally {
    refresh(["plan"]);
  }
}

function warningsOf({ warnings = [], worktreeWarnings = [], verification }: Applied): string[] {
  return [...verification.ok ? [] : verification.messages, ...warnings, ...worktreeWarnings];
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
