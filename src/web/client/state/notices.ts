/** The notices at the foot of the page. */
import { signal } from "@preact/signals";
import { asFailure } from "./api.ts";

export interface Toast {
  message: string;
  /** Makes it a failure. */
  hint?: string;
  /** What the operation warned of. */
  warnings?: readonly string[];
  actions?: readonly { label: string; run(): unknown }[];
}

const TOAST_MS = { notice: 7000, failure: 15_000 };
const SHOWN_TOASTS = 3;

export const toasts = signal<Toast[]>([]);

export function notify(toast: Toast): void {
  toasts.value = [...toasts.value, toast].slice(-SHOWN_TOASTS);
  setTimeout(() => dismiss(toast), needsReading(toast) ? TOAST_MS.failure : TOAST_MS.notice);
}

/** Of the changes that went smoothly, only the latest keeps its notice. */
export function notifyOfChange(toast: Toast): void {
  toasts.value = toasts.value.filter(needsReading);
  notify(toast);
}

export function dismiss(toast: Toast): void {
  toasts.value = toasts.value.filter((other) => other !== toast);
}

export function showFailure(error: unknown): void {
  const { message, hint } = asFailure(error);
  notify({ message, hint });
}

/** Runs what a user chose, and shows its failure. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    showFailure(error);
  }
}

function needsReading({ hint, warnings = [] }: Toast): boolean {
  return hint !== undefined || warnings.length > 0;
}
