/** Runs the scenario on each surface, since their results differ, and collects the key paths. */
import { Project } from "../../tests/support/project.ts";
import type { Checkout } from "./checkout.ts";
import { type Facts, keyPaths, note } from "./facts.ts";
import { ON_EMPTY, ON_STORED, type Step } from "./scenario.ts";
import { unpackStored } from "./stored.ts";

const SURFACES = ["cli", "mcp", "web", "library"];
const ALL_TOOLS = ["mcp", "--tools", "plan,roadmap,flow,pipeline,git"];

export async function resultKeys(checkout: Checkout, stored: string): Promise<Facts> {
  const facts: Facts = new Map();
  // A first start builds the page, which the servers below then share.
  await (await checkout.web(Project.of()))[Symbol.asyncDispose]();
  const outcomes = await Promise.allSettled(SURFACES.flatMap((surface) => {
    const stage = { checkout, surface, facts };
    return [
      unpackStored(stored).then((project) => play(ON_STORED, project, stage)),
      Project.of().commit().then((project) => play(ON_EMPTY, project, stage)),
    ];
  }));
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  return facts;
}

async function play(steps: Step[], start: Project, { checkout, surface, facts }) {
  let project = start;
  await using mcp = surface === "mcp" ? await checkout.mcp(project, ALL_TOOLS) : undefined;
  await using web = surface === "web" ? await checkout.web(project) : undefined;

  /** Each gives `undefined` for an operation that its surface does not offer. */
  const callers = {
    async cli(entry, input) {
      if (!entry.command) return undefined;
      const { stdout, stderr } = await checkout.cli(project, commandLine(entry, input));
      if (stdout === "") throw new Error(stderr);
      return JSON.parse(stdout);
    },
    async mcp({ tool }, input) {
      const root = project === start ? undefined : project.root;
      return tool && await mcp.call(tool, { ...input, root });
    },
    async web({ command }, input) {
      if (!command) return undefined;
      const { status, body } = await web.post(command, input);
      if (status !== 200 && status !== 404) throw new Error(body.error.message);
      return status === 200 ? body : undefined;
    },
    async library({ command, tool }, input) {
      // In this process, these would reach the project list of whoever runs the tests.
      if ((command ?? tool).includes("projects")) return undefined;
      const library = new checkout.library.Project(project.root, { mayRunCommands: true });
      return JSON.parse(JSON.stringify(await library.call(command ?? tool, input)));
    },
  };

  for (const step of steps) {
    if (typeof step === "function") {
      project = (await step(project))?.moveTo ?? project;
      continue;
    }
    const [name, given = {}, only = SURFACES] = step;
    if (!only.includes(surface)) continue;
    try {
      const entry = checkout.entries.find(({ command, tool }) => name === command || name === tool);
      if (!entry) throw new Error("there is no such command or tool");
      const previews = entry.flags.some(({ name, hidden }) => name === "apply" && !hidden);
      // A process is slow to start, so the CLI previews only where the scenario says so.
      const dryRuns = surface === "cli" ? [false] : [true, false];
      const inputs = previews && !given.dryRun
        ? dryRuns.map((dryRun) => ({ ...given, dryRun }))
        : [given];
      for (const input of inputs) {
        const result = await callers[surface](entry, input);
        if (result) {
          const owner = `${surface} ${surface === "mcp" ? entry.tool : name}`;
          note(facts, input.dryRun ? `${owner} (preview)` : owner, keyPaths(result));
        } else if (entry.command && entry.operation.effect !== "read" && !input.dryRun) {
          // Later steps build on this write.
          await callers.library(entry, input);
        }
      }
    } catch (error) {
      throw new Error(`${name} failed on the ${surface}: ${error.message}`, { cause: error });
    }
  }
}

function commandLine({ command, flags }, { dryRun, ...input }): string[] {
  const given = Object.entries(input).flatMap(([key, values]) => {
    const name = flags.find((flag) => flag.key === key)?.name ?? key;
    const words = (value) => typeof value === "object" ? JSON.stringify(value) : value;
    return [values].flat().map((value) => `--${name}=${words(value)}`);
  });
  return [...command.split(" "), ...given, "--json", ...dryRun === false ? ["--apply"] : []];
}
