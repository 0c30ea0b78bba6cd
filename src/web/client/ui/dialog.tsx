import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import type { ComponentChildren, ComponentProps, RenderableProps, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { StepwellError } from "../../../base/error.ts";
import { asFailure } from "../state/api.ts";
import { keepText, keptText } from "../state/kept.ts";
import { showFailure } from "../state/notices.ts";
import { Button, IconButton, Problem } from "./controls.tsx";
import { Toasts } from "./toasts.tsx";

/** The one dialog that is open. */
export const dialog = signal<VNode | undefined>(undefined);

export function showDialog(content: VNode): void {
  dialog.value = content;
}

export function closeDialog(): void {
  dialog.value = undefined;
}

interface DialogProps {
  title: string;
  /** A palette has no heading, and closes on a click outside: it holds nothing to lose. */
  kind?: "wide" | "palette";
  children: ComponentChildren;
}

export function Dialog({ title, kind, children }: DialogProps) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const shown = element.current!;
    shown.showModal();
    shown.querySelector<HTMLElement>("input:not([type=file]), textarea, .primary")?.focus();
    return () => shown.close();
  }, []);
  return (
    <dialog
      ref={element}
      class={kind}
      aria-label={title}
      tabIndex={-1}
      onCancel={closeDialog}
      onClick={({ target }) => kind === "palette" && target === element.current && closeDialog()}
    >
      {kind !== "palette" && (
        <div class="dialog-head">
          <h2 class="grow">{title}</h2>
          <IconButton icon={X} label="Close" onClick={closeDialog} />
        </div>
      )}
      {children}
      {/* All that is outside a modal dialog is inert. */}
      <Toasts />
    </dialog>
  );
}

interface FormDialogProps extends DialogProps {
  action: string;
  isDestructive?: boolean;
  isDisabled?: boolean;
  /** Keeps what is typed under this name, until it is submitted or discarded. */
  draft?: string;
  /** Gets the named fields. A refusal shows in the dialog, which keeps what was typed. */
  onSubmit(values: Record<string, string>): Promise<unknown>;
}

export function FormDialog(
  { action, isDestructive, isDisabled, draft, onSubmit, children, ...props }: FormDialogProps,
) {
  const [state, setState] = useState<{ isBusy?: boolean; error?: StepwellError }>({});
  const form = useRef<HTMLFormElement>(null);
  const [isRestored] = useState(() => Object.values(keptFields(draft)).some(Boolean));
  useLayoutEffect(() => restoreFields(form.current!, draft), []);
  const discard = () => {
    keepText(draft!);
    closeDialog();
  };
  const submit = async (form: HTMLFormElement) => {
    if (state.isBusy || isDisabled) return;
    const shown = dialog.peek();
    setState({ isBusy: true });
    try {
      await onSubmit(Object.fromEntries(new FormData(form)) as Record<string, string>);
      if (draft) keepText(draft);
      if (dialog.peek() === shown) closeDialog();
    } catch (error) {
      // Another dialog may have taken its place meanwhile.
      if (dialog.peek() === shown) setState({ error: asFailure(error) });
      else showFailure(error);
    }
  };
  return (
    <Dialog {...props}>
      <form
        ref={form}
        onInput={({ target }) => {
          const { name, value } = target as HTMLInputElement;
          if (draft && name) keepField(draft, name, value);
        }}
        onSubmit={(event) => {
          event.preventDefault();
          submit(event.currentTarget);
        }}
        onKeyDown={(event) => isSubmitKey(event) && event.currentTarget.requestSubmit()}
      >
        <div class="dialog-body">
          {children}
          <Problem error={state.error} />
        </div>
        <div class="dialog-foot">
          {isRestored && (
            <>
              <span class="grow muted">What you typed earlier is back.</span>
              <Button look="ghost" onClick={discard}>Discard</Button>
            </>
          )}
          <Button onClick={closeDialog}>Cancel</Button>
          <button
            type="submit"
            class={`button primary ${isDestructive ? "destructive" : ""}`}
            disabled={isDisabled}
          >
            {action}
          </button>
        </div>
      </form>
    </Dialog>
  );
}

export function keptFields(draft: string | undefined): Record<string, string> {
  return draft && keptText<Record<string, string>>(draft) || {};
}

export function keepField(draft: string, name: string, value: string): void {
  keepText(draft, { ...keptFields(draft), [name]: value });
}

function restoreFields(form: HTMLFormElement, draft: string | undefined): void {
  for (const [name, value] of Object.entries(keptFields(draft))) {
    const field = form.elements.namedItem(name) as HTMLInputElement | null;
    if (field) field.value = value;
  }
}

export function isSubmitKey(event: KeyboardEvent): boolean {
  return event.key === "Enter" && (event.metaKey || event.ctrlKey);
}

export function Field({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

export function InputField({ label, ...input }: { label: string } & ComponentProps<"input">) {
  return (
    <Field label={label}>
      <input autocomplete="off" {...input} />
    </Field>
  );
}

type FieldKey = "name" | "value" | "onChange";

interface SelectProps extends Pick<ComponentProps<"select">, FieldKey | "onInput"> {
  label: string;
  options: readonly (readonly [value: string, name: string])[];
  initial?: string;
}

export function SelectField({ label, options, initial, ...select }: SelectProps) {
  return (
    <Field label={label}>
      <select {...select}>
        {options.map(([value, name]) => (
          <option key={value} value={value} selected={value === initial || undefined}>
            {name}
          </option>
        ))}
      </select>
    </Field>
  );
}

export type CheckboxProps = Pick<ComponentProps<"input">, FieldKey | "checked" | "disabled">;

export function Checkbox(
  { look = "", children, ...input }: RenderableProps<CheckboxProps & { look?: string }>,
) {
  return (
    <label class={`row ${look}`}>
      <input type="checkbox" {...input} />
      {children}
    </label>
  );
}
