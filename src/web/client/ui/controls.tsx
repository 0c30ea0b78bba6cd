import { signal } from "@preact/signals";
import { CircleAlert, type LucideIcon } from "lucide-preact";
import type { AriaAttributes, ComponentChildren, ComponentType } from "preact";
import { useRef } from "preact/hooks";
import { capitalized } from "../../../base/words.ts";
import { asFailure } from "../state/api.ts";
import { attempt } from "../state/notices.ts";
import type { Loaded } from "../state/query.ts";
import { visit } from "../state/route.ts";
import { codeSpans } from "./format.ts";

interface ButtonProps extends AriaAttributes {
  /** Further classes, such as `primary` or `ghost`. */
  look?: string;
  disabled?: boolean;
  /** Its failure shows as a notice. */
  onClick(): unknown;
  children: ComponentChildren;
}

export function Button({ look = "", onClick, ...rest }: ButtonProps) {
  const request = useRef<"none" | "pending" | "answered">("none");
  // What asks the server does so once for a double click, however fast the answer comes.
  const act = async ({ detail: clicks }: MouseEvent) => {
    if (request.current === "pending" || (request.current === "answered" && clicks > 1)) return;
    const outcome = onClick();
    if (!(outcome instanceof Promise)) return;
    request.current = "pending";
    await outcome.finally(() => request.current = "answered");
  };
  return (
    <button
      type="button"
      class={`button ${look}`}
      onClick={(event) => attempt(() => act(event))}
      {...rest}
    />
  );
}

/** A button of the page's bar. At phone width only its icon shows. */
export function BarButton(
  { icon: Icon, label, ...button }:
    & Pick<ButtonProps, "look" | "onClick">
    & Pick<IconButtonProps, "icon" | "label">,
) {
  return (
    <Button aria-label={label} {...button}>
      <Icon />
      <span class="wide-only">{label}</span>
    </Button>
  );
}

interface IconButtonProps {
  icon: LucideIcon;
  label: string;
  pressed?: boolean;
  onClick(button: HTMLElement): unknown;
}

export function IconButton({ icon: Icon, label, pressed, onClick }: IconButtonProps) {
  return (
    <button
      type="button"
      class="icon-button"
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      onClick={({ currentTarget }) => attempt(() => onClick(currentTarget))}
    >
      <Icon />
    </button>
  );
}

interface LinkProps {
  href: string;
  isCurrent?: boolean;
  class?: string;
  children: ComponentChildren;
}

/** A link within the workspace. */
export function Link({ href, isCurrent, ...props }: LinkProps) {
  const follow = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    visit(href);
  };
  return <a href={href} aria-current={isCurrent || undefined} onClick={follow} {...props} />;
}

interface SegmentsProps<T> {
  label: string;
  options: readonly (readonly [value: T, name: string])[];
  value: T;
  onChange(value: T): void;
}

export function Segments<T>({ label, options, value, onChange }: SegmentsProps<T>) {
  return (
    <div class="segments" role="group" aria-label={label}>
      {options.map(([option, name]) => (
        <button
          key={name}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}

/** A message's text, with what stands in backticks as code. */
export function Sentence({ text }: { text: string }) {
  return (
    <>
      {codeSpans(text).map(({ text, isCode }, at) => isCode ? <code key={at}>{text}</code> : text)}
    </>
  );
}

export function Paragraph({ text, ...rest }: { text: string; class?: string }) {
  return (
    <p {...rest}>
      <Sentence text={text} />
    </p>
  );
}

interface RemarkProps {
  text: string;
  tone?: string;
  icon?: LucideIcon;
  role?: "alert";
}

/** A warning that stands out from the page. */
export function Remark({ text, tone = "warn", icon: Icon, role }: RemarkProps) {
  return (
    <div class={`notice ${tone}`} role={role}>
      {Icon && <Icon />}
      <Paragraph text={capitalized(text)} />
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  text: string;
  children?: ComponentChildren;
}

export function Empty({ icon: Icon, title, text, children }: EmptyProps) {
  return (
    <div class="empty">
      <Icon />
      <h2>{title}</h2>
      <Paragraph text={text} />
      {children}
    </div>
  );
}

export function Problem({ error }: { error: { message: string; hint: string } | undefined }) {
  if (!error) return null;
  const text = `${error.message}. ${error.hint}`;
  return <Remark text={text} tone="bad" icon={CircleAlert} role="alert" />;
}

/** A component whose code is fetched when it is first shown. */
export function lazy<P extends object>(load: () => Promise<ComponentType<P>>): ComponentType<P> {
  const loaded = signal<Loaded<ComponentType<P>>>({});
  let loading: Promise<unknown> | undefined;
  return (props) => {
    loading ??= load().then(
      (data) => loaded.value = { data },
      (error) => loaded.value = { error: asFailure(error) },
    );
    const { data: Component, error } = loaded.value;
    return Component ? <Component {...props} /> : <Problem error={error} />;
  };
}

/** Has the browser save the content as a file. */
export function download(name: string, content: Blob): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(content),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
