import { acrossProjects, type Skipped } from "../../project/listed_projects.ts";
import { readProject } from "../../project/read.ts";
import { skippedLines } from "../lists/projects.ts";
import { defineOperation } from "../operation.ts";
import type { Page } from "../paging.ts";
import { type Found, pageOfHits, renderHits, searchFor, searchParams } from "../query/search.ts";

/** The items and phases of the user's projects that match, the best first. */
interface ProjectSearchResult extends Page {
  results: (Found & { project: string })[];
  skipped: Skipped[];
}

export const operation = defineOperation({
  summary: "Search across your projects.",
  examples: ['stepwell projects search "rate limit"'],
  effect: "read",
  root: "none",
  paged: "results",
  positionals: ["query", "words"],
  params: searchParams,

  async run(input, context): Promise<ProjectSearchResult> {
    const search = searchFor(input);
    const { found, skipped } = await acrossProjects(async (folders, name) => ({
      name,
      ...await readProject({ ...folders, now: context.now }),
    }));
    const { page, ...paging } = pageOfHits(search.rank(found), input, context);
    const results = page.map(({ source, found }) => ({ project: source.name, ...found }));
    return { ...paging, results, skipped };
  },

  render: (result, style) =>
    [renderHits(result, style), ...skippedLines(result.skipped, style)].join("\n"),
});
