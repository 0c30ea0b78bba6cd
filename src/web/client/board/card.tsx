/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import { AlarmClock, CalendarDays, Ellipsis, Hourglass, SquareCheck } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { capitalized } from "../../../base/words.ts";
import type { Card } from "../../protocol.ts";
import { showItemMenu } from "../item/actions.tsx";
import { excerptOf } from "../item/description.ts";
import { isAllProjects, keyOf, openItem, projects } from "../state/data.ts";
import { attempt } from "../state/notices.ts";
import { density } from "../state/settings.ts";
import { IconButton } from "../ui/controls.tsx";
import { formatDay, today } from "../ui/format.ts";
import { PriorityIcon, ProofBadge, TagChip, WorktreeChip } from "../ui/marks.tsx";
import { makeDraggable } from "./dragging.ts";
import { useGlowOnChange } from "./glow.ts";
import { handleCardKey, letGo } from "./moving.ts";

/** A claim that was made without a name has the user's and the folder's, as in "Ada (shed-3f2a)". */
const HELD_IN_CLONE = /^(.+) \((.+-[\da-f]{4})\)$/;

interface CardProps {
  card: Card;
  isHeld: boolean;
  isOpen: boolean;
}

export function BoardCard({ card, isHeld, isOpen }: CardProps) {
  const { id, title, priority, assignee, due, waitsFor, column, state, ticked, worktree } = card;
  const key = keyOf(card);
  const [, holder = assignee, clone] = HELD_IN_CLONE.exec(assignee ?? "") ?? [];
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => makeDraggable(element.current!, key), [key]);
  useGlowOnChange(element, card);
  const isDetailed = density.value === "detailed";
  const excerpt = isDetailed && column !== "done" && excerptOf(card.text);
  const isOverdue = due !== undefined && column !== "done" && due < today();
  const owner = isAllProjects.value && projects.value.find(({ id }) => id === card.project)?.name;
  return (
    <li>
      <div
        ref={element}
        class={`card ${isHeld ? "held" : ""} ${isOpen ? "open" : ""}`}
        data-card={key}
        data-state={state}
        role="button"
        tabIndex={0}
        aria-describedby="card-help"
        onClick={() => openItem(card)}
        onBlur={() => isHeld && letGo()}
        onKeyDown={(event) => {
          if (
            event.ctrlKey || event.metaKey || event.altKey || !handleCardKey(card, event.key)
          ) return;
          event.preventDefault();
          event.stopPropagation();
        }}
      >
        <div class="card-head">
          <PriorityIcon priority={priority} isAlone />
          <span>{id}</span>
          {column === "todo" && (
            <span class={`state ${state}`} title={card.why && `${id} ${card.why}`}>
              {capitalized(state)}
            </span>
          )}
          <span class="grow clip">{owner}</span>
          {assignee && <span class="assignee clip" title={assignee}>{holder}</span>}
        </div>
        <div class="card-title">{title}</div>
        {excerpt && <div class="card-excerpt">{excerpt}</div>}
        <div class="chips">
          {ticked && (
            <span class="chip" title="Criteria that are met">
              <SquareCheck />
              {ticked}
            </span>
          )}
          {(worktree ?? clone) && <WorktreeChip path={(worktree ?? clone)!} />}
          {state === "deferred" && card.defer && (
            <span class="chip" title="Deferred">
              <AlarmClock />Until {formatDay(card.defer)}
            </span>
          )}
          {card.hasCheck && <ProofBadge item={card} />}
          {waitsFor.length > 0 && (
            <span class="chip" title={`Waits for ${waitsFor.join(", ")}`}>
              <Hourglass />
              {waitsFor.slice(0, 2).join(", ")}
              {waitsFor.length > 2 && ` +${waitsFor.length - 2}`}
            </span>
          )}
          {due && (
            <span class={`chip ${isOverdue ? "bad" : ""}`} title={isOverdue ? "Overdue" : "Due"}>
              <CalendarDays />
              {formatDay(due)}
            </span>
          )}
          {isDetailed && card.tags.map((name) => <TagChip key={name} name={name} />)}
        </div>
      </div>
      <IconButton
        icon={Ellipsis}
        label={`Actions for ${id}`}
        onClick={(anchor) => attempt(() => showItemMenu(anchor, card))}
      />
    </li>
  );
}
