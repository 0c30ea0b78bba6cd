// deno-lint-ignore-file no-console -- It imports nothing, since it runs in another project.
/**
 * A scripted stand-in for a coding agent. It calls no model: it reads its brief, waits a moment and
 * writes files that were prepared for it. Its first try at H2 is wrong on purpose.
 */

interface Solution {
  name: string;
  seconds: number;
  /** The module's text for each attempt. */
  attempts: string[];
  /** A call, and what it must give. */
  example: [string, unknown];
}

const SOLUTIONS: Record<string, Solution> = {
  H1: {
    name: "slug",
    seconds: 3,
    attempts: ['export const slug = (title) => title.toLowerCase().match(/\\w+/g).join("-");'],
    example: ['slug("Hello, World!")', "hello-world"],
  },
  H2: {
    name: "words",
    seconds: 2,
    attempts: [
      'export const words = (text) => text.split(" ").length;',
      "export const words = (text) => text.match(/\\S+/g)?.length ?? 0;",
    ],
    example: ['words("two  words")', 2],
  },
  H3: {
    name: "excerpt",
    seconds: 4,
    attempts: ["export const excerpt = (text) => text.split(/(?<=\\.) /)[0];"],
    example: ['excerpt("One. Two.")', "One."],
  },
  M1: {
    name: "minutes",
    seconds: 2,
    attempts: [
      'import { words } from "./words.js";\n' +
      "export const minutes = (text) => Math.ceil(words(text) / 200);",
    ],
    example: ['minutes("word ".repeat(201))', 2],
  },
  M2: {
    name: "teaser",
    seconds: 2,
    attempts: [
      'import { excerpt } from "./excerpt.js";\nimport { slug } from "./slug.js";\n' +
      "export const teaser = (title, text) => `[${excerpt(text)}](/${slug(title)})`;",
    ],
    example: ['teaser("My Post", "One. Two.")', "[One.](/my-post)"],
  },
};

const brief = await new Response(Deno.stdin.readable).text();
const { name, seconds, attempts, example: [call, value] } =
  SOLUTIONS[Deno.env.get("STEPWELL_ITEM")!]!;
const attempt = Math.min(Number(Deno.env.get("STEPWELL_ATTEMPT")), attempts.length);

console.log(`The scripted agent has read ${brief.split("\n")[0]}`);
await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
Deno.writeTextFileSync(`${name}.js`, `${attempts[attempt - 1]}\n`);
Deno.writeTextFileSync(
  `${name}_test.js`,
  `import assert from "node:assert/strict";\nimport { ${name} } from "./${name}.js";\n\n` +
    `Deno.test("${name}", () => assert.equal(${call}, ${JSON.stringify(value)}));\n`,
);
console.log("Done. All tests pass.");
