/** Enough of the shell's grammar to see which programs a command line starts. */

interface SimpleCommand {
  /** Unquoted, and without redirections. A subshell's `(` or `)` is a command of its own. */
  words: string[];
  /** The offset behind the last word. */
  end: number;
}

const WORD = /(?:\\.|'[^']*'|"(?:\\[^]|[^"\\])*"|\$\([^()]*\)|`[^`]*`|[^\s;&|()<>'"`\\])+/.source;
const TOKEN = new RegExp(
  String.raw`\\\r?\n|#.*|[\d&]?[<>]+&?[ \t]*(?:${WORD})?|(?<mark>[;&|()\n])|(?<word>${WORD})`,
  "g",
);

export function simpleCommands(line: string): SimpleCommand[] {
  const commands: SimpleCommand[] = [{ words: [], end: 0 }];
  for (const { groups, index } of line.matchAll(TOKEN)) {
    const { mark, word } = groups!;
    if (mark === "(" || mark === ")") commands.push({ words: [mark], end: index + 1 });
    if (mark) commands.push({ words: [], end: 0 });
    if (!word) continue;
    const command = commands.at(-1)!;
    command.words.push(word.replace(/'([^']*)'|"((?:\\[^]|[^"\\])*)"|\\(.)/g, "$1$2$3"));
    command.end = index + word.length;
  }
  return commands.filter(({ words }) => words.length > 0);
}

/** The name of the program that a word starts: `jest` for `node_modules/jest/bin/jest.js`. */
export function programName(word: string): string {
  return word.replace(/^.*[\\/]/, "")
    .replace(/\.(?:exe|cmd|[cm]?js)$|(?<=.)@.*|(?<=^python)[\d.]+$/, "")
    .replace(/^_mocha$/, "mocha")
    .replace(/^py\.test$/, "pytest");
}

/** The values of the options whose names match, given as `--name=value` or as `--name value`. */
export function optionValues(args: readonly string[], names: RegExp): string[] {
  return args.flatMap((arg, index) => {
    const [name = "", value = args[index + 1]] = arg.split(/=(.*)/s);
    return names.test(name) && value !== undefined ? [value] : [];
  });
}

/** The words that are neither options nor the values of the options that match `withValue`. */
export function operands(args: readonly string[], withValue: RegExp): string[] {
  return args.filter((arg, index) => !/^-/.test(arg) && !withValue.test(args[index - 1] ?? ""));
}
