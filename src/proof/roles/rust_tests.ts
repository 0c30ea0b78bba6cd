/** Moves Rust's `#[cfg(test)] mod … { … }` between two versions of a file, as if it were a file. */

/** Comments, strings and characters, in which a brace means nothing. */
const LITERAL =
  /\/\/.*|\/\*[^]*?\*\/|\b[bc]?r(#*)"[^]*?"\1|"(?:\\[^]|[^"\\])*"|'(?:\\u\{\w+\}|\\.|[^'\\])'/gu;
const TEST_MODULE =
  /(?:#\[[^\]]*\]\s*)*#\[cfg\(test\)\]\s*(?:#\[[^\]]*\]\s*)*(?:pub\S*\s+)?mod\s+\w+\s*$/;

/**
 * The code of one text with the test modules of the other. Gives `undefined` if a text cannot be
 * split with certainty, as when it has tests outside such a module at its top level.
 */
export function withRustTests(texts: { code: string; tests: string }): string | undefined {
  const [own, other] = [splitRust(texts.code), splitRust(texts.tests)];
  if (!own || !other) return undefined;
  if (own.tests === other.tests) return texts.code;
  return `${own.code.trimEnd()}\n${other.tests && `\n${other.tests}`}`;
}

export function splitRust(text: string): { code: string; tests: string } | undefined {
  const literals = text.match(LITERAL) ?? [];
  if (literals.some((literal) => /^\/\*[^]*\/\*/.test(literal))) return undefined;
  const bare = text.replace(LITERAL, (literal) => " ".repeat(literal.length));
  let [code, tests, depth, taken, itemStart] = ["", "", 0, 0, 0];
  let start: number | undefined;
  for (const { 0: mark, index } of bare.matchAll(/[{};]/g)) {
    if (mark === "{" && depth++ === 0) {
      const module = TEST_MODULE.exec(bare.slice(itemStart, index));
      start = module ? itemStart + module.index : undefined;
    }
    if (mark === "}" && --depth === 0 && start !== undefined) {
      code += text.slice(taken, start);
      tests += `${text.slice(start, index + 1)}\n`;
      taken = index + 1;
    }
    if (depth === 0) itemStart = index + 1;
  }
  code += text.slice(taken);
  const hasLooseTests = /#\[(?:\w+::)?test\b/.test(code.replace(LITERAL, ""));
  return depth === 0 && !hasLooseTests ? { code, tests } : undefined;
}
