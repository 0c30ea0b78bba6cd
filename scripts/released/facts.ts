/** The form in which a surface is recorded and compared. */

/** For each command, tool or route, the words that say what it offers. */
export type Facts = Map<string, Set<string>>;

/** Marks what a caller must give. Such a fact may go, but none may be added. */
export const REQUIRED = "required:";

const WIDTH = 100;

export function note(facts: Facts, owner: string, words: Iterable<string> = []): void {
  facts.set(owner, new Set([...facts.get(owner) ?? [], ...words]));
}

/** The path of every key, such as `items[].id`. */
export function keyPaths(value: unknown, path = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((element) => keyPaths(element, `${path}[]`));
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    const own = `${path && `${path}.`}${key.replace(/\s/g, "_")}`;
    return [own, ...keyPaths(inner, own)];
  });
}

/** One sentence for each way in which `present` would break a caller of `released`. */
export function losses(released: Facts, present: Facts): string[] {
  return [...released].flatMap(([owner, before]) => {
    const now = present.get(owner);
    if (!now) return `${owner} is gone`;
    const isDemand = (word: string) => word.startsWith(REQUIRED);
    // What a new, optional object requires is no demand on earlier callers.
    const wasReachable = (word: string) =>
      !word.includes(".") ||
      before.has(`${word.slice(REQUIRED.length, word.lastIndexOf("."))}:object`);
    return [
      ...[...before.difference(now)].filter((word) => !isDemand(word))
        .map((word) => `${owner} has lost ${word}`),
      ...[...now.difference(before)].filter(isDemand).filter(wasReachable)
        .map((word) => `${owner} now requires ${word.slice(REQUIRED.length)}`),
    ];
  });
}

/** Blocks of owners, one a line, above the indented facts that they all have. */
export function printFacts(facts: Facts): string {
  const blocks = Map.groupBy(
    [...facts.keys()].sort(),
    (owner) => [...facts.get(owner)!].sort().join(" "),
  );
  const line = new RegExp(`\\S.{0,${WIDTH - 3}}(?= |$)|\\S+`, "g");
  return Array.from(blocks, ([words, owners]) => {
    const lines = [...owners, ...(words.match(line) ?? []).map((text) => `  ${text}`)];
    return `${lines.join("\n")}\n`;
  }).join("\n");
}

export function parseFacts(text: string): Facts {
  const facts: Facts = new Map();
  for (const block of text.trim().split("\n\n")) {
    const lines = block.split("\n");
    const words = lines.filter((line) => line.startsWith(" ")).join("").match(/\S+/g) ?? [];
    for (const owner of lines.filter((line) => !line.startsWith(" "))) note(facts, owner, words);
  }
  return facts;
}
