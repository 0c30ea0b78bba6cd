import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { withoutSection, withSection } from "../../../src/operations/setup/instructions.ts";
import { jsonSettings } from "../../../src/operations/setup/json_settings.ts";
import { tomlSettings } from "../../../src/operations/setup/toml_settings.ts";

const json = jsonSettings("mcp");
const toml = tomlSettings("mcp");
const ENTRY = { command: "stepwell", args: ["mcp"] };
const file = (text) => ({ path: "f", text });

/** A text as it is, with CRLF, and with a byte-order mark. */
const SAVED = [(text) => text, (text) => text.replaceAll("\n", "\r\n"), (text) => `\uFEFF${text}`];

/** `«…»` marks what the write adds, and the removal takes away. */
function check(format, marked) {
  for (const save of marked.replace(/«[^»]*»/g, "").includes("\n") ? SAVED : SAVED.slice(0, 1)) {
    const before = save(marked.replace(/«[^»]*»/g, ""));
    const after = save(marked.replace(/[«»]/g, ""));
    assert.equal(format.write(file(before), ENTRY), after);
    assert.equal(format.write(file(after), ENTRY), after);
    assert.equal(format.remove(file(after)), before);
  }
}

Deno.test("JSON keeps its comments, indentation and trailing commas", () => {
  check(
    json,
    `// ours
{
\t"mcp": {
\t\t"db":   { "command": "db" }«,» // why
\t\t/* "old": {} */«
\t\t"stepwell": {
\t\t\t"command": "stepwell",
\t\t\t"args": ["mcp"]
\t\t}»
\t}
}`,
  );
  check(
    json,
    `{
    "theme": "dark",«
    "mcp": {
        "stepwell": {
            "command": "stepwell",
            "args": ["mcp"]
        }
    },»
}
`,
  );
  check(json, `{"mcp":{"a":{}«, "stepwell": { "command": "stepwell", "args": ["mcp"] }»}}`);
});

Deno.test("JSON with comments anywhere stays valid, and keeps them all", async () => {
  const gap = fc.constantFrom("", " ", "\n", "\r\n  ", " // note,}\n", "/* note, */");
  const server = '"stepwell" : { "env" : { } }';
  const shapes = fc.constantFrom(
    "{ }",
    '{ "a" : 1 , }',
    '{ "mcp" : { } , "a" : 1 }',
    `{ "mcp" : { ${server} , "b" : { } } }`,
    `{ "a" : 1 , "mcp" : { "b" : { } , ${server} , } }`,
  );
  const notes = (text) => text.split("note").length;
  const read = (text) => {
    const errors = [];
    const value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    assert.deepEqual(errors, [], text);
    return JSON.parse(JSON.stringify(value ?? {}));
  };
  await fc.assert(
    fc.property(shapes, fc.array(gap, { minLength: 30, maxLength: 30 }), (shape, gaps) => {
      let used = 0;
      const spread = (part) => part.replaceAll(" ", () => gaps[used++]);
      const before = ` ${shape} `.split(server).map(spread).join(server);
      const { mcp: { stepwell, ...servers } = {}, ...rest } = read(before);
      const after = json.write(file(before), ENTRY);
      const wanted = { ...rest, mcp: { ...servers, stepwell: { ...stepwell, ...ENTRY } } };
      assert.deepEqual(read(after), wanted);
      const removed = json.remove(file(after));
      assert.deepEqual({ mcp: {}, ...read(removed) }, { ...rest, mcp: servers });
      assert.deepEqual([notes(after), notes(removed)], [notes(before), notes(before)]);
    }),
    { seed: 8, numRuns: 500 },
  );
});

Deno.test("TOML gains a table at its end", () => {
  const table = '[mcp.stepwell]\ncommand = "stepwell"\nargs = ["mcp"]';
  check(toml, `# ours\nmodel = 'x'\n\n[mcp.db] # why\ncommand = "db"\n«\n${table}\n»`);
  check(toml, `note = """\n[mcp.stepwell]\n"""«\n\n${table}»`);
});

Deno.test("a TOML entry keeps the user's keys, and goes with its subtables", () => {
  const around = (entry) => `a = 1\n\n${entry}# about b\n[b]\n`;
  const entry = (keys) => `[mcp."stepwell"]\n${keys}\n\n[mcp.stepwell.env]\nX = "1"\n\n`;
  const before = around(entry("command = 'node' # old\ntimeout = 5"));
  const after = around(entry('command = "stepwell" # old\ntimeout = 5\nargs = ["mcp"]'));
  assert.equal(toml.write(file(before), ENTRY), after);
  assert.equal(toml.remove(file(after)), around(""));
});

Deno.test("what cannot be edited safely is refused with its line", () => {
  const refusals = [
    [json, "[\n]", /line 1: it holds no JSON object/],
    [json, '{\n"mcp": []}', /line 2: "mcp" is not an object/],
    [json, '{"mcp": {},\r\n\r\n"mcp": {}}', /line 3: "mcp" appears twice/],
    [toml, "a = 1\nb =\n", /line 2: it is not valid TOML/],
    [toml, "\nmcp = { db = {} }\n", /line 2: servers must be written as tables/],
    [toml, '[mcp]\nstepwell.command = "x"\n', /line 2: servers must be written as tables/],
  ];
  for (const [format, text, message] of refusals) {
    assert.throws(() => format.write(file(text), ENTRY), message);
  }
  assert.throws(() => withSection(file("# A\n<!-- stepwell:begin -->\n")), /line 2: expected one/);
});

Deno.test("the section comes and goes without a trace", () => {
  const quoted = "```\n<!-- stepwell:begin -->\n```\n";
  for (const text of ["# Ours\n", "# Ours\nno final end", "# Ours\n\n", quoted]) {
    for (const before of SAVED.map((save) => save(text))) {
      const after = withSection(file(before));
      assert.ok(after.startsWith(before) && after.includes("docs_status"));
      assert.equal(withSection(file(after)), after);
      assert.equal(withoutSection(file(after)), before);
    }
  }
});

Deno.test("an older section is replaced where it stands", () => {
  const text = "# A\n\n<!-- stepwell:begin -->\nold\n<!-- stepwell:end -->\n\n# B\n";
  assert.equal(withSection(file(text)), `# A\n\n${withSection(file(""))}\n# B\n`);
  assert.equal(withoutSection(file(text)), "# A\n\n# B\n");
});
