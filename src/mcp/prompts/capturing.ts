/** The prompts that write an item down, or flesh one out. */
import { StepwellError, unknownItem } from "../../base/error.ts";
import { text } from "../../operations/params.ts";
import { itemId } from "../../operations/plan_params.ts";
import { spelledId } from "../../plan/format/vocabulary.ts";
import { tagsOf } from "../../plan/lists/tags.ts";
import { Search } from "../../plan/query/search.ts";
import { termsOf } from "../../plan/query/search_terms.ts";
import { readingOf } from "../../project/read.ts";
import { TAG_LIST } from "../../store/lists/plan_lists.ts";
import { waitingItems } from "./planning.ts";
import { definePrompt, itemLine, listed, quoted, shortened, type Situation } from "./prompt.ts";

const LONGEST_TEXT = 6000;
const QUERY_TERMS = 30;
const SIMILAR_ITEMS = 5;

export const addTaskDetails = definePrompt({
  description: "Give an item its background, acceptance checklist and technical notes.",
  params: { id: itemId },

  async write({ id: typed }, situation) {
    const { plan } = situation;
    const id = plan.knows(typed) ? typed : spelledId(typed);
    const item = plan.items.get(id);
    if (!item) throw unknownItem(id, { knows: (other) => plan.items.has(other) }, "open item");
    const { raw } = item;
    const earlier = item.dependsOn.concat(item.parent ?? [])
      .flatMap((other) => plan.items.get(other) ?? plan.archived.get(other)?.value ?? []);
    return [
      `Flesh out ${id}, so that someone new to it could do it and know when it is done.`,
      "Read the code that it concerns first. Then write what the item lacks of these: the " +
      "background, an acceptance checklist whose every point can be checked, technical notes " +
      "with the files to change, and links. Write only what you have found or were told, and " +
      "list open questions as such.",
      "Add it with `backlog_update` and its append parameter, which keeps what is there, and " +
      "apply it with dryRun: false. Start headings with ####.",
      quoted(
        raw.length > LONGEST_TEXT ? "The item's start (`backlog_show` has all)" : "The item",
        shortened(raw, LONGEST_TEXT),
      ),
      listed(
        "Its dependencies and parent",
        earlier,
        (other) =>
          itemLine(other, other.open ? undefined : `done: ${other.value("done") ?? "yes"}`),
      ),
      listed("Waiting for it", waitingItems(plan).get(id) ?? [], itemLine),
      await similarItems(item.title, situation, id),
    ];
  },
});

export const quickCapture = definePrompt({
  description: "Turn an idea into an item, with a title, priority and tags.",
  params: { idea: text("The idea, in any words") },

  async write({ idea }, situation) {
    if (idea.trim() === "" || idea.length > LONGEST_TEXT) {
      throw new StepwellError("INVALID_TEXT", "the idea is blank, or past 6,000 characters", {
        hint: "Say it in a few sentences, or add a long text with backlog_add.",
      });
    }
    const { plan, context } = situation;
    const tags = tagsOf(plan, TAG_LIST.read(context.planRoot)).sort((a, b) => b.open - a.open);
    return [
      "Capture the idea below as one item, without starting on it.",
      "If a similar item already covers it, say so, and add what is new with `backlog_update` " +
      "and its append parameter. Otherwise call `backlog_add` with dryRun: false, and give it a " +
      "short title that names the outcome, the idea's own words as text, and tags from those in " +
      "use. The priority is medium unless the idea says otherwise. Set due or dependsOn only if " +
      "the idea names them, through `docs_batch` if `backlog_add` lacks one. Reply with the " +
      "item's ID and title.",
      quoted("The idea", idea),
      await similarItems(idea, situation),
      listed(
        "Tags in use",
        tags,
        ({ name, description }) => `${name}${description && `: ${description}`}`,
      ),
    ];
  },
});

async function similarItems(
  words: string,
  { plan, context }: Situation,
  except?: string,
): Promise<string> {
  const query = termsOf(words).slice(0, QUERY_TERMS).join(" ");
  const hits = query ? new Search(query).rank([await readingOf(plan, context)]) : [];
  const best = hits.slice(0, SIMILAR_ITEMS + 1).map((hit) => hit.describe())
    .filter(({ id }) => id !== except).slice(0, SIMILAR_ITEMS);
  return listed("Possibly similar", best, ({ id, title, state }) => `${id} ${title} (${state})`);
}
