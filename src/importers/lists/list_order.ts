/** The order that a spec's task list means, by its sequence or by Kiro's waves. */
import { isObject } from "../../base/json.ts";
import { putInOrder, type Turn } from "../model/order.ts";
import type { Fact, SourceItem } from "../model/source.ts";
import type { Label } from "./labels.ts";
import type { ListLine } from "./list_lines.ts";
import type { ListTask } from "./outline.ts";
import type { TaskLine } from "./task_line.ts";

export interface ReadTask {
  task: ListTask;
  line: TaskLine;
  label?: Label;
  fields: Fact[];
  item: SourceItem;
}

export function orderTasks(tasks: readonly ReadTask[], waves: readonly string[][]): void {
  const turns = new Map<string, Turn>();
  const top: Turn[] = [];
  for (const { task, line, item } of tasks) {
    // Parallel tasks run together only within one heading and one group of numbers.
    const group = `${task.heading?.line.index} ${/^\d.*\./.exec(line.number ?? "")}`;
    const batch = line.isParallel ? group : undefined;
    // A list goes on past a task that its author has put off.
    const isPutOff = line.remarked === "blocked" && /deferred|postponed/i.test(line.title);
    const turn = { item, batch, isOptional: line.isOptional || isPutOff, children: [] };
    (turns.get(item.parent ?? "")?.children ?? top).push(turn);
    turns.set(item.id, turn);
  }
  putInOrder(top);

  const waved = waves.flatMap((numbers, batch) =>
    numbers.flatMap((number) => {
      const turn = turns.get(number);
      return turn ? { ...turn, batch, children: [] } : [];
    })
  );
  // What a parent waited for would hold its children back too.
  for (const { item } of waved) {
    for (
      let above = turns.get(item.parent ?? "");
      above;
      above = turns.get(above.item.parent ?? "")
    ) {
      above.item.after = [];
    }
  }
  putInOrder(waved);
}

/** The task numbers of each wave in a fenced `{"waves": […]}`, or `undefined` if that is broken. */
export function readWaves(lines: readonly ListLine[]): string[][] | undefined {
  const at = lines.findIndex(({ kind, text }) => kind === "hidden" && /"waves"\s*:/.test(text));
  if (at < 0) return [];
  const start = lines.findLastIndex(({ continues }, index) => index <= at && !continues);
  const end = lines.findIndex(({ continues }, index) => index > at && !continues);
  const code = lines.slice(start + 1, end < 0 ? undefined : end).map(({ text }) => text).join("\n");
  try {
    const { waves } = JSON.parse(code.slice(0, code.lastIndexOf("}") + 1));
    return waves.map((wave: unknown) => ((isObject(wave) ? wave.tasks : wave) as []).map(String));
  } catch {
    return undefined;
  }
}
