/** The small signs that stand for an item's facts, the same on every page. */
import {
  FolderGit2,
  type LucideIcon,
  ShieldAlert,
  ShieldCheck,
  ShieldEllipsis,
  ShieldQuestion,
  ShieldX,
} from "lucide-preact";
import type { ComponentChildren, RenderableProps } from "preact";
import { type Priority, priorityWord } from "../../../plan/format/vocabulary.ts";
import type { Column } from "../../protocol.ts";
import { colorOfTag, type ItemName, keyOf, openItem, proofs } from "../state/data.ts";
import { projectId } from "../state/route.ts";
import { priorityName } from "./format.ts";

const STATUS_SHAPES: Record<Column, string> = {
  todo: "",
  doing: "M7 3.5a3.5 3.5 0 0 1 0 7z",
  review: "M7 3.5A3.5 3.5 0 1 1 3.5 7H7z",
  blocked: "M4 6h6v2H4z",
  done: "M7 1a6 6 0 1 0 0 12A6 6 0 0 0 7 1zm2.6 3.4 1 1L6.2 9.9 3.5 7.2l1-1 1.7 1.6z",
};

export function StatusIcon({ status }: { status: Column }) {
  return (
    <svg class={`status-icon ${status}`} viewBox="0 0 14 14" aria-hidden="true">
      <circle cx="7" cy="7" r="5.75" fill="none" stroke="currentColor" stroke-width="1.5" />
      <path d={STATUS_SHAPES[status]} fill="currentColor" fill-rule="evenodd" />
    </svg>
  );
}

/** `isAlone`: no word beside it names the priority. */
export function PriorityIcon({ priority, isAlone }: { priority: Priority; isAlone?: boolean }) {
  const word = priorityWord(priority);
  const bars = ["low", "medium", "high"].indexOf(word) + 1;
  return (
    <svg
      class={`priority-icon ${word}`}
      viewBox="0 0 14 14"
      fill="currentColor"
      aria-hidden={!isAlone}
    >
      {isAlone && <title>{priorityName(priority)}</title>}
      {word === "critical"
        ? (
          <path
            fill-rule="evenodd"
            d="M4 1h6a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3H4a3 3 0 0 1-3-3V4a3 3 0 0 1 3-3zm2.2 2.5V8h1.6V3.5zm0 5.5v1.6h1.6V9z"
          />
        )
        : word === "test"
        ? (
          <path d="M4.5 1h5v1.5h-.8v3l3.6 5.7c.5.8 0 1.8-1 1.8H2.7c-1 0-1.5-1-1-1.8l3.6-5.7v-3h-.8z" />
        )
        : [1, 2, 3].map((bar) => (
          <rect
            key={bar}
            x={bar * 4.25 - 3}
            y={10.5 - bar * 3}
            width="3"
            height={bar * 3 + 2}
            rx="1"
            opacity={bar > bars ? 0.25 : 1}
          />
        ))}
    </svg>
  );
}

export function Dot({ color }: { color: string | undefined }) {
  return <span class="dot" style={{ background: color }} />;
}

export function TagChip({ name, children }: { name: string; children?: ComponentChildren }) {
  return (
    <span class="chip">
      <Dot color={colorOfTag(name)} />
      <span class="clip">{name}</span>
      {children}
    </span>
  );
}

type ChipProps = RenderableProps<{ icon: LucideIcon; tone?: string; title: string }>;

export function Chip({ icon: Icon, tone = "", title, children }: ChipProps) {
  return (
    <span class={`chip ${tone}`} title={title}>
      <Icon />
      {children}
    </span>
  );
}

export function WorktreeChip({ path }: { path: string }) {
  return (
    <Chip icon={FolderGit2} title={`In the worktree or clone ${path}`}>
      <span class="clip">{path.split(/[\\/]/).at(-1)}</span>
    </Chip>
  );
}

const PROOF_LOOKS = {
  "proven": { Icon: ShieldCheck, label: "Passing", tone: "good" },
  "stale": { Icon: ShieldAlert, label: "Stale", tone: "warn" },
  "failing": { Icon: ShieldX, label: "Failing", tone: "bad" },
  "failed-earlier": { Icon: ShieldAlert, label: "Changed since it failed", tone: "warn" },
  "never-run": { Icon: ShieldEllipsis, label: "Not run", tone: "" },
  "unknown": { Icon: ShieldQuestion, label: "Unknown check", tone: "bad" },
};

export function ProofBadge({ item }: { item: ItemName }) {
  const proof = proofs.value.get(keyOf(item));
  if (!proof) return null;
  const { Icon, label, tone } = PROOF_LOOKS[proof.state];
  const reasons = proof.checks.map(({ step, reason }) => `${step} ${reason}`);
  return <Chip icon={Icon} tone={tone} title={reasons.join("\n")}>{label}</Chip>;
}

export function Meter({ value, max, label }: { value: number; max: number; label: string }) {
  return <progress value={value} max={Math.max(max, 1)} aria-label={label} />;
}

/** Opens an item of the shown project in the panel. */
export function ItemLink({ id, title }: { id: string; title: string }) {
  return (
    <button
      type="button"
      class="item-link"
      onClick={() => openItem({ id, project: projectId.value! })}
    >
      <span class="muted">{id}</span> {title}
    </button>
  );
}
