/** Reads the reports that runners write: JUnit's XML, and the JSON of jest and vitest. */
import { stripVTControlCharacters } from "node:util";
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { fullName, type TestResult } from "./test_result.ts";

/** Runners pass on control characters from a test's messages, although XML forbids them. */
const NOT_XML = /[^\t\n\r -\u{10FFFF}]|&#(?:x0*1[\da-f]|0*27|x?0+);/giu;

/** Throws if the text is no whole JUnit report. */
export function readJUnit(xml: string): TestResult[] {
  const text = stripVTControlCharacters(xml).replace(NOT_XML, "").trim();
  const { root } = parseXml(text, { ignoreUndefinedEntities: true });
  if (!root?.name.startsWith("testsuite")) throw new SyntaxError("not a JUnit report");
  return casesIn(root, []);
}

function casesIn(element: XmlElement, suites: string[]): TestResult[] {
  const children = element.children.filter((child) => child instanceof XmlElement);
  const { name = "", classname } = element.attributes;
  // Deno gives the file as the class.
  const file = element.attributes.file ?? (classname?.startsWith("./") ? classname : undefined);
  if (element.name !== "testcase") {
    const inside = element.name === "testsuite" ? [...suites, name] : suites;
    return children.flatMap((child) => casesIn(child, inside));
  }
  const failure = children.find(({ name }) => name === "failure" || name === "error");
  const skip = children.find(({ name }) => name === "skipped");
  // Node gives every test the class "test", and nests its suites.
  const groups = classname === undefined || classname === "test"
    ? suites
    : [withoutModule(classname, file)];
  const [summary = "", details = ""] = [failure?.attributes.message, failure?.text];
  return [{
    file,
    name: fullName(...groups.filter((group) => group !== file), name),
    status: failure && skip?.attributes.type !== "todo" ? "failed" : skip ? "skipped" : "passed",
    message: details.includes(summary) ? details : `${summary}\n${details}`,
  }];
}

/** pytest starts the class with the file's module, but a test keeps its name when it moves. */
function withoutModule(classname: string, file = ""): string {
  const module = file.endsWith(".py") && file.slice(0, -3).replace(/[\\/]/g, ".");
  const isInModule = module && `${classname}.`.startsWith(`${module}.`);
  return isInModule ? classname.slice(module.length + 1) : classname;
}

interface JestFile {
  name: string;
  status: string;
  message?: string;
  assertionResults: {
    ancestorTitles: string[];
    title: string;
    status: string;
    failureMessages?: string[];
  }[];
}

export function readJestJson(json: string): TestResult[] {
  return (JSON.parse(json).testResults as JestFile[]).flatMap((suite) => {
    const { name: file, message } = suite;
    const results = suite.assertionResults.map((test): TestResult => ({
      file,
      name: fullName(...test.ancestorTitles, test.title),
      status: test.status === "passed" || test.status === "failed" ? test.status : "skipped",
      message: test.failureMessages?.join("\n"),
    }));
    const isExplained = results.some(({ status }) => status === "failed");
    if (suite.status !== "failed" || isExplained) return results;
    return [...results, { file, name: file, status: "failed", message }];
  });
}
