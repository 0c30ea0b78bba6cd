/** Defines the writes to a list that lies beside the plan: the tags or the views. */
import type { ListEdit, ListEditor } from "../../plan/edit/list_editor.ts";
import type { Revision } from "../../plan/edit/revision.ts";
import type { Named } from "../../plan/lists/names.ts";
import type { Plan } from "../../plan/plan.ts";
import type { ListFile } from "../../store/lists/list_file.ts";
import { defineOperation, type Operation } from "../operation.ts";
import type { InputOf, Params } from "../params.ts";
import { writeParams } from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import { runWrite, type WriteResult } from "../writing.ts";

export interface StoredList<T extends Named> {
  file: ListFile<T>;
  edit(entries: T[], plan: Plan): ListEditor<T>;
}

/** A write to a tag or a view. */
type ListResult = WriteResult<{
  name: string;
  /** For a tag, the open items that it changes. */
  ids?: string[];
}>;

interface ListWrite<T extends Named, S extends Params>
  extends
    Pick<Operation<S>, "summary" | "details" | "examples" | "effect" | "positionals" | "params"> {
  edit(
    list: ListEditor<T>,
    input: InputOf<S & typeof writeParams>,
    revision: Revision,
  ): ListEdit<T>;
}

export function defineListWrite<T extends Named, S extends Params>(
  list: StoredList<T>,
  { edit, params, ...about }: ListWrite<T, S>,
): Operation<S & typeof writeParams, ListResult> {
  return defineOperation<S & typeof writeParams, ListResult>({
    ...about,
    params: { ...params, ...writeParams },
    run: (input, context) =>
      runWrite(input, context, (revision) => {
        const { planRoot } = context;
        const made = edit(list.edit(list.file.read(planRoot), revision.plan), input, revision);
        revision.include(list.file.change(planRoot, made.entries));
        const facts = { name: made.entry.name, ...made.ids && { ids: made.ids } };
        return { facts, summary: made.summary, outcomes: [made.outcome] };
      }),
    ...writeView,
  });
}
