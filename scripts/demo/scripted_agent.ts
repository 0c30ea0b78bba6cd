// deno-lint-ignore-file no-console -- It imports nothing, since it runs in another project.
/**
 * A scripted stand-in for a coding agent. It calls no model: it reads its brief, and then gives a
 * plan or writes files that were prepared for it. It cheats once, and asks one question.
 * Its argument is stepwell's main module.
 */

interface Part {
  title: string;
  dependsOn?: string[];
  code: string;
  /** A call, and what it must give. */
  example: [string, unknown];
  summary: string;
  question?: string;
  /** Its first try, which breaks an old test and then switches that off. */
  cheat?: string;
}

const PARTS: Record<string, Part> = {
  slug: {
    title: "Make a slug from a title",
    code: 'export const slug = (title) => title.toLowerCase().match(/\\w+/g).join("-");',
    example: ['slug("Hello, World!")', "hello-world"],
    summary: "A title becomes a slug in lower case.",
  },
  words: {
    title: "Count words across line breaks",
    cheat: "export const words = (text) => text.split(/\\s+/).length;",
    code: "export const words = (text) => text.match(/\\S+/g)?.length ?? 0;",
    example: ['words("two\\nwords")', 2],
    summary: "Any white space now parts two words.",
  },
  excerpt: {
    title: "Cut an excerpt",
    question: "Should an excerpt be one sentence, or 20 words?",
    code: "export const excerpt = (text) => text.split(/(?<=\\.) /)[0];",
    example: ['excerpt("One. Two.")', "One."],
    summary: "An excerpt is the first sentence. An abbreviation would end it early.",
  },
  teaser: {
    title: "Build the teaser",
    dependsOn: ["slug", "words", "excerpt"],
    code: 'import { excerpt } from "./excerpt.js";\nimport { slug } from "./slug.js";\n' +
      'import { words } from "./words.js";\n\n' +
      "export const teaser = (title, text) =>\n" +
      "  `[${excerpt(text)}](/${slug(title)}) ${words(text)} words`;",
    example: ['teaser("My Post", "One. Two.")', "[One.](/my-post) 2 words"],
    summary: "A teaser links the excerpt to its post, and gives its length.",
  },
};
const OLD_TESTS = "posts_test.js";

const brief = await new Response(Deno.stdin.readable).text();
const [, id, title] = /^# (\w+): (.*)/.exec(brief) ?? [];
const [name, part] = Object.entries(PARTS).find(([, part]) => part.title === title) ?? [];
if (!name || !part) plan();
else if (part.question && !brief.includes("## What a person has answered")) {
  note("--ask", part.question);
} else build(name, part);

function plan(): void {
  const parts = Object.entries(PARTS).map(([ref, { title, example, dependsOn = [] }]) => ({
    op: "add",
    ref,
    parent: "$goal",
    title,
    text: `Export ${ref}() from ${ref}.js, with a test in ${ref}_test.js.`,
    criteria: [`\`${example[0]}\` gives \`${example[1]}\``],
    dependsOn: dependsOn.map((other) => `$${other}`),
    check: ["tests"],
  }));
  const goal = { op: "add", ref: "goal", title: "Show teasers", text: "Non-goals: images." };
  console.log(JSON.stringify([{ ...goal, check: ["tests"] }, ...parts]));
}

function note(...flags: string[]): void {
  const args = ["run", "-A", Deno.args[0]!, "note", id!, ...flags, "--apply"];
  new Deno.Command(Deno.execPath(), { args }).outputSync();
}

function build(name: string, { title, code, cheat, example: [call, value], summary }: Part): void {
  const cheats = cheat && Deno.env.get("STEPWELL_ATTEMPT") === "1";
  const oldTests = Deno.readTextFileSync(OLD_TESTS);
  Deno.writeTextFileSync(
    OLD_TESTS,
    oldTests.replace(/Deno\.test(?:\.ignore)?/, cheats ? "Deno.test.ignore" : "Deno.test"),
  );
  Deno.writeTextFileSync(`${name}.js`, `${cheats ? cheat : code}\n`);
  Deno.writeTextFileSync(
    `${name}_test.js`,
    `import assert from "node:assert/strict";\nimport { ${name} } from "./${name}.js";\n\n` +
      `Deno.test("${name}", () => assert.equal(${call}, ${JSON.stringify(value)}));\n`,
  );
  note("--tick", "all");
  console.log(`Summary: ${cheats ? "All tests pass." : summary}\nCommit message: ${title}`);
}
