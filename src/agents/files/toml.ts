/** Edits TOML in place, at the offsets that the parser gives. */
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { withList } from "./list.ts";
import {
  type Addition,
  appendParagraph,
  blankingMark,
  cutParagraph,
  differences,
  editLines,
  inlineValue,
  refusal,
  SERVER_NAME,
  type Setting,
  type SettingsFormat,
  splice,
  type TextFile,
} from "./settings.ts";

/** Settings with a table `[section.NAME]` for each server. */
export function tomlSettings(section: string): SettingsFormat {
  const header = `[${section}.${SERVER_NAME}]`;
  const mayHoldServer = ([first, second = SERVER_NAME]: (string | number)[]) =>
    first === section && second === SERVER_NAME;

  /** The server's own table, and that with the tables below it, such as `env`. */
  function locate(file: TextFile): { own?: AST.TOMLTable; all: AST.TOMLTable[] } {
    const nodes = parse(file).body[0].body;
    const tables = nodes.filter((node) => node.type === "TOMLTable");
    const pairs = [
      ...nodes.filter((node) => node.type === "TOMLKeyValue").map((pair) => ({ pair, above: [] })),
      ...tables.filter(({ resolvedKey }) => resolvedKey.length === 1)
        .flatMap(({ body, resolvedKey }) => body.map((pair) => ({ pair, above: resolvedKey }))),
    ];
    const inline = pairs.find(({ pair, above }) => mayHoldServer([...above, ...keysOf(pair)]));
    if (inline) {
      throw refusal(file, inline.pair.range[0], `servers must be written as tables, as ${header}`);
    }
    const all = tables.filter(({ resolvedKey }) =>
      resolvedKey.length > 1 && mayHoldServer(resolvedKey)
    );
    return { own: all.find(({ resolvedKey }) => resolvedKey.length === 2), all };
  }

  function read(file: TextFile): Record<string, unknown> | undefined {
    const pairs = locate(file).own?.body;
    return pairs && Object.fromEntries(
      pairs.map((pair) => [keysOf(pair).join("."), getStaticTOMLValue(pair.value)]),
    );
  }

  return {
    read,
    write({ path, text }, entry) {
      const present = read({ path, text });
      if (!present) return appendParagraph(text, [header, ...Object.entries(entry).map(pairLine)]);
      for (const [key, value] of differences(present, entry)) {
        const table = locate({ path, text }).own!;
        const old = table.body.find((pair) => keysOf(pair).join(".") === key);
        text = old ? replaced(text, old.value, value) : editLines(text, (draft) => {
          const last = draft.lines.findLastIndex(({ offset }) => offset < table.range[1]);
          draft.insert(last + 1, [pairLine([key, value])]);
        });
      }
      return text;
    },
    remove: (file) =>
      locate(file).all.reduceRight((text, { range }) => cutParagraph(text, range), file.text),
  };
}

/** A key above all tables. The comment marks it as ours, so one that the user set is left alone. */
export function topLevelKey(
  description: string,
  pair: [string, Setting],
  comment: string,
): Addition {
  const find = (file: TextFile) =>
    parse(file).body[0].body.find((node) =>
      node.type === "TOMLKeyValue" && keysOf(node)[0] === pair[0]
    );
  return {
    description,
    add: (file) =>
      find(file) ? file.text : editLines(file.text, (draft) => {
        // An editor looks for `#:schema` on the first line.
        const index = draft.lines[0]?.text.startsWith("#:") ? 1 : 0;
        draft.insert(index, [`${pairLine(pair)} # ${comment}`]);
      }),
    remove: (file) =>
      editLines(file.text, (draft) => {
        const start = find(file)?.range[0] ?? -1;
        const index = draft.lines.findLastIndex(({ offset }) => offset <= start);
        if (draft.lines[index]?.text.endsWith(comment)) draft.remove(index, 1);
      }),
  };
}

function replaced(text: string, old: AST.TOMLContentNode, value: Setting): string {
  if (old.type !== "TOMLArray" || !Array.isArray(value)) {
    return splice(text, old.range, inlineValue(value));
  }
  const elements = old.elements.map((one) => ({
    value: getStaticTOMLValue(one),
    range: one.range,
  }));
  return withList(text, { start: old.range[0], elements }, value);
}

function parse(file: TextFile): AST.TOMLProgram {
  try {
    return parseTOML(blankingMark(file.text));
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw refusal(file, error.index, `it is not valid TOML (${error.message.toLowerCase()})`);
  }
}

function keysOf({ key }: AST.TOMLKeyValue): string[] {
  return getStaticTOMLValue(key);
}

function pairLine([key, value]: [string, Setting]): string {
  return `${key} = ${inlineValue(value)}`;
}
