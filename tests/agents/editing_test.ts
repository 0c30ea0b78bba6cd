import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { START_HOOK } from "../../src/agents/clients/client.ts";
import { hookAddition } from "../../src/agents/setup/hooks.ts";
import { withoutSection, withSection } from "../../src/agents/setup/instructions.ts";
import { jsonSettings, listed } from "../../src/agents/files/json.ts";
import { tomlSettings, topLevelKey } from "../../src/agents/files/toml.ts";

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

Deno.test("a key above the tables comes and goes, unless the user has set it", () => {
  const key = topLevelKey("wait", ["wait", 5], "Ours");
  const format = { write: key.add, remove: key.remove };
  check(format, "«wait = 5 # Ours\n»[a]\nwait = 1\n");
  check(format, "#:schema x.json\n«wait = 5 # Ours\n»\nb = 1\n");
  check(format, "wait = 9\n[a]\n");
});

Deno.test("a TOML entry keeps the user's keys, and goes with its subtables", () => {
  const around = (entry) => `a = 1\n\n${entry}# about b\n[b]\n`;
  const entry = (keys) => `[mcp."stepwell"]\n${keys}\n\n[mcp.stepwell.env]\nX = "1"\n\n`;
  const before = around(entry("command = 'node' # old\ntimeout = 5"));
  const after = around(entry('command = "stepwell" # old\ntimeout = 5\nargs = ["mcp"]'));
  assert.equal(toml.write(file(before), ENTRY), after);
  assert.equal(toml.remove(file(after)), around(""));
});

Deno.test("a list keeps its layout, and each comment stays beside its word", () => {
  const edited = (list, args) =>
    toml.write(file(`[mcp.stepwell]\nargs = ${list}\n`), { args }).split("args = ")[1].trimEnd();
  const list =
    "[\n  '-y',\n  'old', # pinned, for now\n  'mcp',\n  # few tools\n  '--tools', 'plan',\n]";
  assert.equal(
    edited(list, ["new", "mcp", "--tools", "loop"]),
    `[\n  "new",\n  # pinned, for now\n  'mcp',\n  # few tools\n  '--tools', "loop",\n]`,
  );
  assert.equal(
    edited(list, ["old", "mcp", "--tools", "plan"]),
    list.replace("  '-y',\n", ""),
  );
  assert.equal(edited('["a", "b", "c", "d"]', ["b", "x", "c"]), '["b", "x", "c"]');
});

Deno.test("any list becomes the wanted one, and keeps all its comments", async () => {
  const words = fc.array(fc.constantFrom("a", "b", "#", "//", ","), { maxLength: 5 });
  const gaps = fc.array(fc.nat(4), { minLength: 12, maxLength: 12 });
  const formats = [
    [toml, (list) => `[mcp.stepwell]\nargs = ${list}\n`, [" # note,\n", "# note ]\r\n "]],
    [json, (list) => `{"mcp":{"stepwell":{"args":${list}}}}`, [" // note,\n", "/* note, */"]],
  ];
  await fc.assert(
    fc.property(words, words, gaps, fc.boolean(), (old, args, gaps, endsInComma) => {
      for (const [format, around, comments] of formats) {
        let used = 0;
        const gap = () => ["", " ", "\n  ", ...comments][gaps[used++]];
        const list = old.map((word) => `${gap()}"${word}"${gap()}`).join(",");
        const before = around(`[${list}${list && endsInComma ? "," : ""}${gap()}]`);
        const after = format.write(file(before), { args });
        assert.deepEqual(format.read(file(after)).args, args);
        assert.equal(after.split("note").length, before.split("note").length);
      }
    }),
    { seed: 8, numRuns: 500 },
  );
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
      assert.ok(after.startsWith(before) && after.includes("backlog_start"));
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

Deno.test("in a file too long for Codex, the section stands at the top", () => {
  const rules = "Keep the seeds dry.\n".repeat(2000);
  for (const head of ["# Ours\n\n", "---\na: 1\n---\n\n# Ours\n\n", "Ours\n"]) {
    for (const before of SAVED.map((save) => save(head + rules))) {
      const after = withSection(file(before));
      assert.ok(after.indexOf("stepwell:end") < 2000);
      assert.equal(withSection(file(after)), after);
      assert.equal(withoutSection(file(after)), before);
    }
  }
  const grown = `# Ours\n\n${rules}\n${withSection(file(""))}`;
  assert.equal(withSection(file(grown)), withSection(file(`# Ours\n\n${rules}`)));
});

Deno.test("a permission and a hook join the user's own, and leave without a trace", () => {
  const rule = listed("permission", ["permissions", "allow"], "mcp__stepwell");
  check(
    { write: rule.add, remove: rule.remove },
    `{\n  "permissions": {\n    "allow": [\n      "Read"«,» // ours«\n      "mcp__stepwell"»\n    ]\n  }\n}\n`,
  );
  check(
    { write: rule.add, remove: rule.remove },
    `{"permissions":{"allow":["Read"«, "mcp__stepwell"»]}}`,
  );
  assert.throws(() => rule.add(file('{"permissions":{"allow":"all"}}')), /"allow" is not a list/);

  const hook = hookAddition(START_HOOK, ["npx", "-y", "stepwell"]);
  check(
    { write: hook.add, remove: hook.remove },
    `{
  "hooks": {
    "SessionStart": [
      { "matcher": "startup", "hooks": [{ "type": "command", "command": "date" }] }«,
      {
        "hooks": [
          {
            "type": "command",
            "command": "npx --prefer-offline -y stepwell brief --hook"
          }
        ]
      }»
    ]
  }
}`,
  );
  const shared = (ours) =>
    `{"hooks":{"SessionStart":[null,{"hooks":[{"command":"date"}${ours}]}]}}`;
  const old = shared(',{"command":"/old/stepwell brief --hook --root sub"}');
  assert.equal(hook.add(file(old)), old.replace("/old/", "npx --prefer-offline -y "));
  assert.equal(hook.remove(file(old)), shared(""));
});
