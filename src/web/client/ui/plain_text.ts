// deno-lint-ignore no-control-regex
const ESCAPE_CODES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])/g;

/** What a terminal would leave standing of a program's output, without its colours. */
export function plainText(output: string): string {
  const text = output.replace(ESCAPE_CODES, "");
  if (!text.includes("\r")) return text;
  return text.split("\n").map((line) => line.split("\r").findLast(Boolean) ?? "").join("\n");
}
