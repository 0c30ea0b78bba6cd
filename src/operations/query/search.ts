import { cut, plural } from "../../base/words.ts";
import type { Reading } from "../../plan/query/readiness.ts";
import { Search, type SearchHit } from "../../plan/query/search.ts";
import { type Damaged, damageOf } from "../../plan/validate/damage.ts";
import { readProject } from "../../project/read.ts";
import { type Context, defineOperation } from "../operation.ts";
import { type Page, paginate, shownOf } from "../paging.ts";
import { type InputOf, list, optional, text, withDefault } from "../params.ts";
import { pageParams } from "../plan_params.ts";
import { stateText, type Style } from "../style.ts";

/** The items and phases that match, the best first. */
interface SearchResult extends Page, Damaged {
  results: Found[];
}

/** Over MCP a hit has no `score`, a shorter `snippet`, and a `kind` only if it is a phase. */
export type Found = Omit<SearchHit, "kind" | "score"> & Partial<SearchHit>;

const DEFAULT_LIMIT = 10;
/** The match stands in a snippet's first 40 characters, so this keeps it. */
const SHORT_SNIPPET = 72;

export const searchParams = {
  query: text("Words to find"),
  // So that a query needs no quotes on the command line.
  words: optional(list(text("", { only: "cli", hidden: true, placeholder: "WORD" }))),
  ...pageParams,
  limit: withDefault(pageParams.limit, DEFAULT_LIMIT),
};

export const operation = defineOperation({
  summary: "Search open and archived items and phases. Tolerates typos.",
  details: "Case and accents play no part, and the start of a word is enough. Chinese, Japanese, " +
    "Korean and Thai text is found within sentences. Hits with more of the words, or with them " +
    "in the title, come first.",
  examples: ['stepwell search "sign-in password"', "stepwell search reservaton --limit 3 --json"],
  effect: "read",
  paged: "results",
  positionals: ["query", "words"],
  params: searchParams,

  async run(input, context): Promise<SearchResult> {
    const search = searchFor(input);
    const reading = await readProject(context);
    const hits = search.rank([reading]);
    const { page, ...paging } = pageOfHits(hits, input, context);
    return { ...paging, results: page.map(({ found }) => found), damage: damageOf(reading.plan) };
  },

  compact: ({ results, ...rest }) => ({
    ...rest,
    results: results.map(({ id, state, title }) => `${id} ${state} ${title}`),
  }),

  render: renderHits,
});

export function searchFor({ query, words = [] }: InputOf<typeof searchParams>): Search {
  return new Search([query, ...words].join(" "));
}

export function pageOfHits<T extends Reading>(
  hits: readonly { source: T; describe(): SearchHit }[],
  { limit = DEFAULT_LIMIT, offset }: InputOf<typeof searchParams>,
  { wantsLeanReplies }: Context,
): Page & { page: { source: T; found: Found }[] } {
  const { page, ...paging } = paginate(hits, { limit, offset });
  const shown = page.map(({ source, describe }) => ({
    source,
    found: wantsLeanReplies ? lean(describe()) : describe(),
  }));
  return { ...paging, page: shown };
}

/** An agent pays for each character, and the order already tells the rank. */
function lean({ id, kind, title, state, verdict, snippet }: Found): Found {
  const phase = kind === "phase" && { kind };
  return { id, ...phase, title, state, verdict, snippet: cut(snippet, SHORT_SNIPPET) };
}

export function renderHits(
  { results, count }: Page & { results: (Found & { project?: string })[] },
  style: Style,
): string {
  const hits = results.map(({ project, id, title, state, verdict, snippet }) => {
    const name = [project && style.dim(project), style.cyan(id), style.bold(title)];
    const passage = snippet === title
      ? ""
      : `${style.table([[snippet]], { indent: 2, shrink: 0 })}\n`;
    const standing = stateText(state, style) + (verdict ? ` ${style.dim(verdict)}` : "");
    return `${name.filter(Boolean).join(" ")}  ${standing}\n${passage}`;
  });
  return hits.join("") + style.dim(shownOf(results, count) + plural(count, "result"));
}
