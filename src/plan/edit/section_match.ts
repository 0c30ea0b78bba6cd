import { fold, readPriority } from "../format/vocabulary.ts";
import type { Section } from "../item/item.ts";

/**
 * The section that `query` names: by its title or heading, by the priority it stands for, or by
 * whole words at either end of its title. So `LOW` never selects `WORKFLOW`.
 */
export function matchSection(sections: readonly Section[], query: string): Section | undefined {
  const wanted = fold(query);
  if (wanted === "") return undefined;
  const priority = readPriority(query);
  const isBoundary = (character = " ") => !/[\p{L}\p{N}]/u.test(character);
  const tests: ((title: string, section: Section) => boolean)[] = [
    (title, { label }) => title === wanted || fold(label) === wanted,
    (title) => title.endsWith(wanted) && isBoundary(title.at(-wanted.length - 1)),
    (title) => title.startsWith(wanted) && isBoundary(title[wanted.length]),
    (_, section) => priority !== undefined && section.priority === priority,
  ];
  for (const test of tests) {
    const found = sections.find((section) => test(fold(section.title), section));
    if (found) return found;
  }
  return undefined;
}
