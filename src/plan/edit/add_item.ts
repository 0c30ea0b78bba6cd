import { StepwellError } from "../../base/error.ts";
import { PRIORITIES, type PriorityIcon } from "../format/vocabulary.ts";
import type { Tracking } from "../item/field_table.ts";
import { writeItemHeading } from "../item/heading.ts";
import type { Item } from "../item/item.ts";
import { bodyLines, requiredTitle, withoutPrefix } from "./caller_text.ts";
import { type CriteriaEdit, editCriteria } from "./criteria.ts";
import { confirmReadsBack } from "./file_revision.ts";
import { setTracking, withBody } from "./item_fields.ts";
import type { Revision } from "./revision.ts";
import { appendText } from "./update_item.ts";

interface NewItem extends Tracking, Pick<CriteriaEdit, "criteria"> {
  title: string;
  priority: PriorityIcon;
  /** By default the section of the priority. */
  section?: string;
  /** By default the next of the priority's series. */
  id?: string;
  text?: string;
  append?: string;
}

/** Adds an item at the end of its section. */
export function addItem(revision: Revision, request: NewItem): Item {
  const { items } = revision;
  const givenTitle = requiredTitle("title", request.title);
  const section = request.section?.trim()
    ? items.section(request.section)
    : items.ensureSection(request.priority);
  const id = request.id?.trim() ? revision.ids.take(request.id.trim()) : nextId(revision, request);
  const title = withoutPrefix(givenTitle, id);
  if (title !== givenTitle) revision.warnings.push(`The title started with ${id}; that was cut.`);

  const { dash } = items.style;
  const tail = dash + request.priority;
  const heading = writeItemHeading({ opening: "### [ ] ", id, dash, title, tail });
  const item = items.put(section, withBody(revision, [heading], bodyLines(request.text ?? "")));
  confirmReadsBack("the title", item.title, title);
  items.record(`add ${id} to ${section.title}`);
  const tracked = appendText(revision, setTracking(revision, item, request), request.append);
  return editCriteria(revision, tracked, { criteria: request.criteria });
}

function nextId(revision: Revision, { priority }: NewItem): string {
  const { series } = PRIORITIES[priority];
  if (series) return revision.ids.next(series);
  throw new StepwellError("MISSING_ID", `missing id: ${priority} items have no automatic series`, {
    hint: `Give an id, such as ${revision.ids.next("T")}.`,
  });
}
