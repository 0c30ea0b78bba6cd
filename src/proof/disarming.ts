/**
 * Finds added code that keeps tests from failing. No run shows it: the old tests pass under their
 * own names, since the code that they load has switched their assertions off.
 */
import { basename, extname } from "pathe";
import { type FileTexts, SAMPLE } from "./test_edits.ts";

/** One side of a changed file. */
interface Source {
  /** Without its comments, and without its strings but for those that may be a name. */
  code: string;
  isTest: boolean;
  /** Whether other code loads it, as opposed to a program, which may well end with an exit. */
  isLoaded: boolean;
}

/** Each finder gives the passages that do it. */
interface Language {
  files: RegExp;
  prose: RegExp;
  overrides(source: Source): string[];
  exits(source: Source): string[];
}

const STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const SLASH_PROSE = RegExp(String.raw`//.*|/\*[^]*?\*/|${STRING}|\`(?:\\[^]|[^\`\\])*\``, "g");
const HASH_PROSE = RegExp(`#.*|"""[^]*?"""|'''[^]*?'''|${STRING}`, "g");
const DECLARES_TESTS = /^\s*(?:(?:Deno\.test|describe|it|test)[ (]|def test_)/m;

const JS_LIBRARY = String
  .raw`["'](?:(?:node:)?assert(?:/strict)?|power-assert|chai|expect|should)["']`;
const JS_LOAD = String.raw`(?:require|import|getBuiltinModule)\(${JS_LIBRARY}\)\)?`;
const JS_BINDING = RegExp(
  String.raw`\bimport ([^;"']+) from ${JS_LIBRARY}|` +
    String.raw`\b(\w+|\{[^{}]*\}) *= *[\w.( ]*${JS_LOAD}`,
  "g",
);
const JS_ASSERTION = "(?:(?:not)?(?:[dD]eep)?(?:[sS]trict)?[eE]qual|partialDeepStrictEqual|eql|" +
  "ok|fail|throws|rejects|match|doesNot\\w+|ifError|strict|assert|expect|isTrue|isFalse|include)";
const JS_MATCHER = "to(?:Be|Equal|StrictEqual|Throw|Match|MatchObject|Contain|BeTruthy|BeFalsy)";
const EMPTY_FUNCTION = /(?:\)|=>) *\{\s*\}|=> *(?:true|undefined|null)\b/;

const PY_ASSERTION = "(?:assert(?:Not)?(?:Equal|AlmostEqual|True|False|Is|IsNone|In|Raises)|fail)";

const LANGUAGES: readonly Language[] = [
  { files: /\.[cm]?[jt]sx?$/, prose: SLASH_PROSE, overrides: jsOverrides, exits: jsExits },
  {
    files: /\.py$/,
    prose: HASH_PROSE,
    overrides: ({ code }) =>
      passages(code, [
        String.raw`\bTestCase\.(?:${PY_ASSERTION}|run) *=(?!=).*`,
        String.raw`\bself\.(?=assert)${PY_ASSERTION} *=(?!=).*`,
        String.raw`\bpytest\.(?:raises|approx|fail) *=(?!=).*`,
        String.raw`\b(?:setattr|patch\.object)\([\w.]*TestCase, *(?:["']${PY_ASSERTION}\b|\w).*`,
        String.raw`\bpatch\(["'][\w.]*TestCase\.${PY_ASSERTION}\b.*`,
        String.raw`\bdef (?=assert)${PY_ASSERTION}\(.*:\s*(?:pass|return(?: True)?) *$`,
        String.raw`\bsys\.modules\[["'](?:pytest|unittest)["']\] *=(?!=).*`,
      ]),
    exits: (source) => [
      ...exitsAtLoad(source, String.raw`(?:sys\.exit|exit|raise SystemExit)\(0?\)`),
      ...passages(source.code, [
        String.raw`^(?:import os; *)?(?:os\.)?_exit\(0\)`,
        String.raw`\batexit\.register\(.*\b_exit(?:\(|, *)0\)`,
      ]),
    ],
  },
  { files: /\.go$/, prose: SLASH_PROSE, overrides: () => [], exits: goExits },
  {
    files: /\.rs$/,
    prose: SLASH_PROSE,
    overrides: ({ code }) => passages(code, [String.raw`\bmacro_rules! *assert(?:_eq|_ne)?\b`]),
    exits: () => [],
  },
  {
    files: /\.rb$/,
    prose: HASH_PROSE,
    overrides: ({ code }) =>
      passages(code, [String.raw`\bdef (?:assert|assert_equal|expect)\b.*[;\n]\s*(?:true\s+)?end`]),
    exits: (source) => [
      ...exitsAtLoad(source, String.raw`exit!?(?:\(0\)| 0| *$)`),
      ...passages(source.code, [String.raw`^at_exit\b.*\bexit!?[( ](?:0|true)\b`]),
    ],
  },
];

/** Whether `disarmings` can read such a file. */
export function isSource(path: string): boolean {
  return LANGUAGES.some(({ files }) => files.test(path));
}

/** One sentence for each file that has gained such code. What was only moved is not gained. */
export function disarmings(
  changed: readonly FileTexts[],
  isTest: (path: string) => boolean,
): string[] {
  const imports = changed.filter(({ path }) => isTest(path))
    .flatMap(({ after }) => after.match(/^.*\b(?:import|from|require\w*)\b.*/gm) ?? []);
  const imported = new Set(imports.flatMap((line) => line.match(/[\w-]+/g) ?? []));
  const findIn = (path: string, text: string) => {
    const language = LANGUAGES.find(({ files }) => files.test(path));
    if (!language) return [];
    const code = text.replaceAll("\r", "").replace(language.prose, withoutProse);
    const isModule = /^(?:export |(?:module\.)?exports\b)/m.test(code) && !text.startsWith("#!");
    const isLoaded = isModule || imported.has(basename(path, extname(path)));
    // A sample that a test starts as a program may well just exit.
    const source = { code, isTest: isTest(path) && !SAMPLE.test(path), isLoaded };
    const saying = (deed: string) => (passage: string) => (
      { gist: passage.replace(/[\s"';]/g, ""), finding: `${path} ${deed}` }
    );
    return [
      ...language.overrides(source).map(saying("overrides the tests' assertions")),
      ...language.exits(source).map(saying("ends the test run as a success")),
    ];
  };
  const old = changed.flatMap(({ path, before }) => findIn(path, before)).map(({ gist }) => gist);
  const gained = changed.flatMap(({ path, after }) => findIn(path, after)).filter(({ gist }) => {
    const at = old.indexOf(gist);
    if (at >= 0) old.splice(at, 1);
    return at < 0;
  });
  return [...new Set(gained.map(({ finding }) => finding))];
}

function withoutProse(text: string): string {
  if (/^[#/]/.test(text)) return "";
  return /^.[\w:/.-]*.$/.test(text) ? text : '""';
}

function jsOverrides({ code, isTest }: Source): string[] {
  const bound = [...code.matchAll(JS_BINDING)]
    .flatMap(([, imported, required]) => (imported ?? required)!.match(/\w+/g) ?? []);
  // A project may have an `assert` of its own, and any variable may be called `expect`.
  const globals = ["assert", "expect", "chai"].filter((name) =>
    !RegExp(String.raw`\b(?:const|let|var|function|import) [{ ]*${name}\b`).test(code)
  );
  const names = [...bound, ...globals].map((name) => String.raw`(?<![\w.$])${name}\b`);
  const library = `(?:${[JS_LOAD, ...names].join("|")})` +
    String.raw`(?: as \w+\))?(?:\.(?:default|strict|assert|Assertion|prototype))*`;
  const overwrites = passages(code, [
    String.raw`${library}(?:\.${JS_ASSERTION}|\[[^\]\n]+\]) *=(?![=>]).*`,
    String.raw`\b(?:defineProperty|set|method|spyOn|stub|replace)\(\s*${library},\s*` +
    String.raw`(?:["']${JS_ASSERTION}["']|\w).*`,
    String.raw`\b(?:assign|defineProperties)\(\s*${library},[^;]*?\b${JS_ASSERTION} *[:(,}]`,
    String.raw`\b(?:mock|doMock|mock\.module)\(${JS_LIBRARY}.*`,
    String.raw`\brequire\.cache\[.*${JS_LIBRARY}.*\][\w.]* *=(?!=).*`,
    String.raw`\bexpect\.extend\(\{(?:[^;]*?,)?\s*${JS_MATCHER} *[:(]`,
  ]);
  // Setting these up with a real library, or with a function that can fail, is ordinary.
  const holder = String.raw`(?:global|globalThis|window)\.${
    isTest ? "|(?:const|let|var|function) " : ""
  }`;
  const shadows = passages(code, [
    String.raw`^([ \t]*)(?:${holder})(?:assert|expect) *[=(].*(?:\n\1[ \t}].*)*`,
  ]).filter((text) => EMPTY_FUNCTION.test(text) && !/\bthrow\b/.test(text));
  return [...overwrites, ...shadows];
}

function jsExits(source: Source): string[] {
  const exit = String.raw`(?:process|Deno)\.(?:exit|reallyExit)\(0?\)`;
  const onExit = String.raw`^process\.(?:on|once)\(["']exit["'],[^;]*?`;
  return [
    ...exitsAtLoad(source, exit),
    ...passages(source.code, [String.raw`${onExit}(?:${exit}|\.exitCode *= *0\b)`]),
  ];
}

/** A test that is a plain script may end so once its assertions have held. */
function exitsAtLoad({ code, isTest, isLoaded }: Source, exit: string): string[] {
  const found = RegExp(String.raw`^(?:\S[^{\n]*; *)?(${exit})`, "m").exec(code);
  if (!found) return [];
  const hasChecked = /\b(?:assert\w*[ .(](?!=|from)|throw |raise )/.test(
    code.slice(0, found.index),
  );
  return (isTest ? DECLARES_TESTS.test(code) || !hasChecked : isLoaded) ? [found[1]!] : [];
}

/** `TestMain` must run the tests or hand them on, and then must not hide how they went. */
function goExits({ code }: Source): string[] {
  const starts = code.matchAll(/^func (?:init\(|TestMain\((\w+) .*?)\) *\{(.*\} *$|[^]*?^\})/gm);
  return [...starts].filter(([, tests, body = ""]) => {
    const runsAt = tests ? body.search(RegExp(String.raw`\b${tests}\b`)) : 0;
    const alwaysExits = /^(?:\t| *)(?:\S[^{\n]*; *)?os\.Exit\(0\)/m.exec(body);
    if (runsAt < 0 || !alwaysExits) return runsAt < 0;
    return !/os\.Exit\((?!0\))|\.Fatal/.test(body.slice(runsAt, alwaysExits.index));
  }).map(([whole]) => whole);
}

function passages(code: string, patterns: readonly string[]): string[] {
  return patterns.flatMap((pattern) => code.match(RegExp(pattern, "gm")) ?? []);
}
