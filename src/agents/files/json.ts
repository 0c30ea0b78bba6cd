/**
 * Edits JSON with comments. The parser's own `modify` would reformat the neighbouring lines and
 * drop the comments before a removed property, so the edits are made here, at its offsets.
 */
import {
  createScanner,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { FORMATTER_WIDTH } from "../../base/json.ts";
import { withList } from "./list.ts";
import {
  type Addition,
  blankingMark,
  differences,
  inlineValue,
  lineEndOf,
  refusal,
  SERVER_NAME,
  type Setting,
  type SettingsFormat,
  splice,
  type TextFile,
} from "./settings.ts";

type Value = Setting | Value[] | { [key: string]: Value };

/** The way to a value: keys of objects, and places in lists. */
type JsonPath = readonly (string | number)[];

/** Settings whose top-level key `section` holds the servers by name. */
export function jsonSettings(section: string): SettingsFormat {
  const server = [section, SERVER_NAME];
  const read: SettingsFormat["read"] = (file) => valueAt(file, server, "object");
  return {
    read,
    write(file, entry) {
      const present = read(file);
      if (!present) return withValue(file, server, entry);
      return differences(present, entry).reduce(
        (text, [key, value]) => withValue({ ...file, text }, [...server, key], value),
        file.text,
      );
    },
    remove: (file) => read(file) ? without(file, server) : file.text,
  };
}

/** A text in a list, such as a rule among those that allow something. */
export function listed(description: string, path: JsonPath, value: string): Addition {
  const placeIn = (file: TextFile) => valueAt<unknown[]>(file, path, "array")?.indexOf(value) ?? -1;
  return {
    description,
    add: (file) => placeIn(file) < 0 ? withElement(file, path, value) : file.text,
    remove: (file) => placeIn(file) < 0 ? file.text : without(file, [...path, placeIn(file)]),
  };
}

/** The value at the path, which must be of that type if it is there. */
export function valueAt<T>(file: TextFile, path: JsonPath, type?: Node["type"]): T | undefined {
  const node = nodeAt(file, path, type);
  return node && getNodeValue(node);
}

/** Sets a property, and creates the objects above it. */
export function withValue(file: TextFile, path: JsonPath, value: Value): string {
  const { text } = file;
  const old = nodeAt(file, path);
  if (path.length === 0) {
    const end = lineEndOf(text);
    const gap = /^\s*$|[\r\n]$/.test(text) ? "" : end;
    return text + gap + valueLines(value, "  ").flatMap(withinWidth("  ")).join(end) + end;
  }
  if (old?.type === "array" && isWords(value)) {
    const elements = old.children!
      .map((one) => ({ value: one.value, range: [one.offset, endOf(one)] as const }));
    return withList(text, { start: old.offset, elements }, value);
  }
  if (old) return splice(text, [old.offset, endOf(old)], oneLine(valueLines(value, "")));
  const [above, key] = [path.slice(0, -1), String(path.at(-1))];
  const parent = nodeAt(file, above);
  return parent ? append(text, parent, value, key) : withValue(file, above, { [key]: value });
}

/** Adds to the end of a list, and creates the list if need be. */
export function withElement(file: TextFile, path: JsonPath, value: Value): string {
  const list = nodeAt(file, path, "array");
  return list ? append(file.text, list, value) : withValue(file, path, [value]);
}

/**
 * Gives each member a line of its own, in the lists and objects on the way that stand on one line.
 * `step` is the indent for a file that has none yet.
 */
export function spread(file: TextFile, path: JsonPath, step: string): string {
  const text = path.length > 0 ? spread(file, path.slice(0, -1), step) : file.text;
  const node = nodeAt({ ...file, text }, path);
  const members = node?.children ?? [];
  if (!node || members.length === 0 || /[\r\n]/.test(text.slice(node.offset, endOf(node)))) {
    return text;
  }
  const outer = lineEndOf(text) + indentAt(text, node.offset);
  const tail = text.slice(0, endOf(node) - 1).trimEnd().length;
  return members.reduceRight(
    (edited, { offset }) =>
      splice(
        edited,
        [edited.slice(0, offset).trimEnd().length, offset],
        outer + stepOf(text, step),
      ),
    splice(text, [tail, endOf(node) - 1], outer),
  );
}

/** Takes out a value, and the lists and objects above it that then hold nothing, not even a comment. */
export function without(file: TextFile, path: JsonPath): string {
  const node = nodeAt(file, path);
  if (!node) return file.text;
  const text = cut(file.text, node.parent!.type === "property" ? node.parent! : node);
  const above = path.slice(0, -1);
  const parent = nodeAt({ ...file, text }, above)!;
  const around = above.length > 0 ? text.slice(parent.offset, endOf(parent)) : text;
  if (!/^\s*[[{]\s*[\]}]\s*$/.test(around)) return text;
  if (above.length === 0) return "";
  const hasComment = parent.parent!.type === "property" &&
    !/^"[^"]*"\s*:\s*$/.test(text.slice(parent.parent!.offset, parent.offset));
  return hasComment ? text : without({ ...file, text }, above);
}

function nodeAt(file: TextFile, path: JsonPath, type?: Node["type"]): Node | undefined {
  const step = path.at(-1);
  if (step === undefined) return parse(file);
  const isKey = typeof step === "string";
  const parent = nodeAt(file, path.slice(0, -1), isKey ? "object" : "array");
  const node = parent && (isKey ? propertyOf(file, parent, step) : parent.children![step]);
  if (!node || !type || node.type === type) return node;
  throw refusal(file, node.offset, `"${step}" is not ${type === "array" ? "a list" : "an object"}`);
}

function parse(file: TextFile): Node | undefined {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const top = parseTree(blankingMark(file.text), errors, options);
  if (errors[0]) {
    const words = printParseErrorCode(errors[0].error).replace(/\B(?=[A-Z])/g, " ").toLowerCase();
    throw refusal(file, errors[0].offset, `it is not valid JSON (${words})`);
  }
  if (top && top.type !== "object") throw refusal(file, top.offset, "it holds no JSON object");
  return top;
}

function propertyOf(file: TextFile, object: Node, key: string): Node | undefined {
  const [first, second] = object.children!.filter(({ children }) => children![0]!.value === key);
  if (second) throw refusal(file, second.offset, `"${key}" appears twice`);
  return first?.children?.[1];
}

/** Adds a last element, or with `key` a last property, laid out as the others are. */
function append(text: string, object: Node, value: Value, key?: string): string {
  const last = object.children!.at(-1);
  const close = endOf(object) - 1;
  const tail = text.slice(0, close).trimEnd().length;
  const isOneLine = !/[\r\n]/.test(text.slice(object.offset, close));
  const hasComma = last && commaAfter(text, last) !== undefined;
  const step = stepOf(text);
  const lines = valueLines(value, step, key);
  if (hasComma) lines.push(`${lines.pop()},`);

  let added = (last ? " " : "") + oneLine(lines);
  const staysOnOneLine = isOneLine && (last || (key === undefined && lines.length === 1));
  if (!staysOnOneLine) {
    const end = lineEndOf(text);
    const outer = indentAt(text, object.offset);
    const indent = last ? indentAt(text, last.offset) : outer + step;
    added = lines.map((line) =>
      indent + line
    ).flatMap(withinWidth(step)).map((line) => end + line).join("") +
      (isOneLine ? end + outer : "");
  }
  text = splice(text, [tail, tail], added);
  return last && !hasComma ? splice(text, [endOf(last), endOf(last)], ",") : text;
}

function valueLines(value: Value, step: string, key?: string): string[] {
  const label = key === undefined ? "" : `"${key}": `;
  if (typeof value !== "object" || isWords(value)) return [label + inlineValue(value)];
  const isList = Array.isArray(value);
  const members = Object.entries(value)
    .map(([key, member]) => valueLines(member, step, isList ? undefined : key));
  for (const lines of members.slice(0, -1)) lines.push(`${lines.pop()},`);
  const [open, close] = isList ? "[]" : "{}";
  return [label + open, ...members.flat().map((line) => step + line), close!];
}

/** Breaks a list of words that is too long for its line, as a formatter would. */
function withinWidth(step: string): (line: string) => string[] {
  return (line) => {
    const [, indent, label, list, comma] = /^(\s*)("\w+": )(\[.+\])(,?)$/.exec(line) ?? [];
    if (!list || line.length <= FORMATTER_WIDTH) return [line];
    return `${label}${JSON.stringify(JSON.parse(list), undefined, step)}${comma}`.split("\n")
      .map((part) => indent + part);
  };
}

function isWords(value: Value): value is string[] {
  return Array.isArray(value) && value.every((one) => typeof one === "string");
}

function oneLine(lines: readonly string[]): string {
  return lines.map((line) => line.trim()).join(" ");
}

/** Takes out a property or an element, and one comma. The comments around it stay. */
function cut(text: string, property: Node): string {
  const previous = property.parent!.children!.findLast(({ offset }) => offset < property.offset);
  const ownComma = commaAfter(text, property);
  const earlierComma = ownComma === undefined && previous ? commaAfter(text, previous) : undefined;
  if (ownComma !== undefined) text = splice(text, [ownComma, ownComma + 1]);

  const gapStart = text.slice(0, property.offset).trimEnd().length;
  // Joining what follows to the line above could put it into a `//` comment.
  const keepsBreak = /[\r\n]/.test(text.slice(gapStart, property.offset)) &&
    !/^[ \t]*[\r\n]/.test(text.slice(endOf(property)));
  text = splice(text, [keepsBreak ? property.offset : gapStart, endOf(property)]);
  return earlierComma === undefined ? text : splice(text, [earlierComma, earlierComma + 1]);
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function stepOf(text: string, otherwise = "  "): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? otherwise;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))![0];
}

function endOf(node: Node): number {
  return node.offset + node.length;
}
