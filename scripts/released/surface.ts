/** What a checkout's reference and library promise to programs. */
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { resolve } from "pathe";
import { run } from "../../tests/support/project.ts";

/** For each command, tool or list, the words that say what it offers. */
type Surface = Record<string, string[]>;

/** Marks what a caller must give. Such a word may go, but none may be added. */
const REQUIRED = "required:";

export async function surfaceOf(checkout: string): Promise<Surface> {
  const reference = fs.readFileSync(resolve(checkout, "docs/reference.md"), "utf8");
  const surface = await libraryOf(checkout);
  for (const section of reference.split(/^#{2,4} /m).slice(1)) {
    const [title] = section.split("\n", 1);
    const rows = (section.match(/^\| `.*/gm) ?? []).map((row) => row.split(/(?<!\\)\|/).slice(1));
    if (title === "MCP tools") {
      for (const [name, sets, , parameters] of rows) {
        const required = parameters.match(/(?<=\*\*)\w+(?=\*\*)/g) ?? [];
        surface[`tool ${codeIn(name)}`] = [
          ...sets.match(/\w+/g)!.map((set) => `set:${set}`),
          ...parameters.match(/\w+/g) ?? [],
          ...required.map((parameter) => REQUIRED + parameter),
        ];
      }
    } else if (rows.length > 0 || section.includes(`\`stepwell ${title}`)) {
      surface[title] = rows.flatMap(([names]) => codeIn(names)).flatMap(spellingsOf);
    }
  }
  return surface;
}

/** One sentence for each way in which `present` would break a caller of `released`. */
export function losses(released: Surface, present: Surface): string[] {
  return Object.entries(released).flatMap(([owner, before]) => {
    const now = present[owner];
    if (!now) return `${owner} is gone`;
    return [
      ...before.filter((word) => !word.startsWith(REQUIRED) && !now.includes(word))
        .map((word) => `${owner} has lost ${word}`),
      ...now.filter((word) => word.startsWith(REQUIRED) && !before.includes(word))
        .map((word) => `${owner} now requires ${word.slice(REQUIRED.length)}`),
    ];
  });
}

async function libraryOf(checkout: string): Promise<Surface> {
  const entry = resolve(checkout, "src/mod.ts");
  const { Project } = await import(pathToFileURL(entry).href);
  const doc = await run(Deno.execPath(), ["doc", "--json", entry], { cwd: checkout });
  if (doc.code !== 0) throw new Error(doc.stderr);
  const [{ symbols }] = Object.values(JSON.parse(doc.stdout).nodes);
  const exported = symbols.filter(({ declarations }) =>
    declarations.some(({ declarationKind }) => declarationKind === "export")
  );
  return {
    "the library": exported.map(({ name }) => name).sort(),
    "the library's Project": Object.getOwnPropertyNames(Project.prototype),
  };
}

function codeIn(cell: string): string[] {
  return Array.from(cell.matchAll(/`([^`]+)`/g), ([, code]) => code);
}

/** `-l, --locale en\|de` gives `-l`, `--locale`, `--locale=en` and `--locale=de`. */
function spellingsOf(code: string): string[] {
  return code.split(", ").flatMap((spelling) => {
    const [name, value = ""] = spelling.split(" ");
    const choices = value.includes("\\|") ? value.split("\\|") : [];
    return [name, ...choices.map((choice) => `${name}=${choice}`)];
  });
}
