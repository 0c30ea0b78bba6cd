import { AlarmClock, CalendarDays, Ellipsis, Hourglass, SquareCheck } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { capitalized } from "../../../base/words.ts";
import { splitAssignee } from "../../../plan/item/state.ts";
import type { Card } from "../../protocol.ts";
import { showItemMenu } from "../item/actions.tsx";
import { excerptOf } from "../item/description.ts";
import { keyOf, openItem, ownerName } from "../state/data.ts";
import { density } from "../state/settings.ts";
import { IconButton } from "../ui/controls.tsx";
import { formatDay, today } from "../ui/format.ts";
import { Chip, PriorityIcon, ProofBadge, TagChip, WorktreeChip } from "../ui/marks.tsx";
import { makeDraggable } from "./dragging.ts";
import { useGlowOnChange } from "./glow.ts";
import { handleCardKey, letGo } from "./moving.ts";

interface CardProps {
  card: Card;
  isHeld: boolean;
  isOpen: boolean;
}

export function BoardCard({ card, isHeld, isOpen }: CardProps) {
  const { id, title, priority, assignee, due, waitsFor, column, state, ticked, worktree } = card;
  const key = keyOf(card);
  const { name: holder, place: clone } = splitAssignee(assignee ?? "");
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => makeDraggable(element.current!, key), [key]);
  useGlowOnChange(element, card);
  const isDetailed = density.value === "detailed";
  const excerpt = isDetailed && column !== "done" && excerptOf(card.text);
  const isOverdue = due !== undefined && column !== "done" && due < today();
  const dueLook = isOverdue ? { tone: "bad", title: "Overdue" } : { title: "Due" };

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
          <span class="grow clip">{ownerName(card.project)}</span>
          {assignee && <span class="assignee clip" title={assignee}>{holder}</span>}
        </div>
        <div class="card-title">{title}</div>
        {excerpt && <div class="card-excerpt">{excerpt}</div>}
        <div class="chips">
          {ticked && <Chip icon={SquareCheck} title="Criteria that are met">{ticked}</Chip>}
          {(worktree ?? clone) && <WorktreeChip path={(worktree ?? clone)!} />}
          {state === "deferred" && card.defer && (
            <Chip icon={AlarmClock} title="Deferred">Until {formatDay(card.defer)}</Chip>
          )}
          {card.hasCheck && <ProofBadge item={card} />}
          {waitsFor.length > 0 && (
            <Chip icon={Hourglass} title={`Waits for ${waitsFor.join(", ")}`}>
              {waitsFor.slice(0, 2).join(", ")}
              {waitsFor.length > 2 && ` +${waitsFor.length - 2}`}
            </Chip>
          )}
          {due && <Chip icon={CalendarDays} {...dueLook}>{formatDay(due)}</Chip>}
          {isDetailed && card.tags.map((name) => <TagChip key={name} name={name} />)}
        </div>
      </div>
      <IconButton
        icon={Ellipsis}
        label={`Actions for ${id}`}
        onClick={(anchor) => showItemMenu(anchor, card)}
      />
    </li>
  );
}
