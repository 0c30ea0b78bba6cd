import type {
  ReadResourceResult,
  Resource,
  ResourceTemplateType as ResourceTemplate,
} from "@modelcontextprotocol/server";
import { quote, StepwellError } from "../base/error.ts";
import { absolutePath } from "../host/mod.ts";
import { typedPath } from "../host/typed_path.ts";
import type { Context } from "../operations/operation.ts";
import {
  BACKLOG,
  BACKLOG_ARCHIVE,
  PROGRESS,
  PROGRESS_ARCHIVE,
  TEMPLATE_KINDS,
} from "../plan/format/paths.ts";
import { starterFiles } from "../plan/format/templates.ts";
import { type Plan, requirePhase } from "../plan/plan.ts";
import { phaseContext } from "../plan/query/phase_context.ts";
import { fileFactsOf } from "../project/activity/status.ts";
import { readProject } from "../project/read.ts";
import { openFolders } from "../store/open/folders.ts";
import { loadPlan } from "../store/plan/load.ts";

const MARKDOWN = "text/markdown";

interface Template extends ResourceTemplate {
  /** Takes the template's variables, decoded. */
  read(
    variables: { root: string; kind: string; phase: string },
    context: Context,
  ): string | Promise<string>;
}

const TEMPLATES: Template[] = [
  {
    name: "templates",
    uriTemplate: "stepwell://templates/{kind}",
    description: `A starter file: ${Object.keys(TEMPLATE_KINDS).join(", ")}`,
    read: ({ kind }) => starterFiles()[pathOf(kind, TEMPLATE_KINDS)]!,
  },
  {
    name: "backlog",
    uriTemplate: "stepwell://{root}/backlog",
    description: "BACKLOG.md",
    read: ({ root }) => fileText(root, BACKLOG),
  },
  {
    name: "progress",
    uriTemplate: "stepwell://{root}/progress",
    description: "PROGRESS.md",
    read: ({ root }) => fileText(root, PROGRESS),
  },
  {
    name: "archive",
    uriTemplate: "stepwell://{root}/archive/{kind}",
    description: "An archive: backlog or progress",
    read: ({ root, kind }) =>
      fileText(root, pathOf(kind, { backlog: BACKLOG_ARCHIVE, progress: PROGRESS_ARCHIVE })),
  },
  {
    name: "hashes",
    uriTemplate: "stepwell://{root}/hashes",
    description: "The SHA-256 of each file",
    mimeType: "application/json",
    async read({ root }) {
      const { hashes } = await fileFactsOf(await planAt(root, { lenient: true }));
      return JSON.stringify(hashes);
    },
  },
  {
    name: "phase",
    uriTemplate: "stepwell://{root}/phase/{phase}",
    description: "A phase with its rows and the items it cites",
    async read({ root, phase }) {
      const plan = await planAt(root);
      return phaseContext(plan, requirePhase(plan, phase));
    },
  },
  {
    name: "figures",
    uriTemplate: "stepwell://{root}/figures",
    description: "Progress in numbers: by status, priority and phase, and what is overdue",
    mimeType: "application/json",
    async read({ root }, { now }) {
      const { figuresOf } = await import("../plan/query/figures.ts");
      return JSON.stringify(figuresOf(await readProject({ ...await openFolders(root), now })));
    },
  },
  {
    name: "projects",
    uriTemplate: "stepwell://projects",
    description: "The user's projects, each with its dates and figures",
    mimeType: "application/json",
    async read(_variables, context) {
      const { show } = await import("../operations/lists/projects.ts");
      return JSON.stringify(await show.run({}, context));
    },
  },
];

export function listTemplates(): ResourceTemplate[] {
  return TEMPLATES.map(({ read: _, ...template }) => ({ mimeType: MARKDOWN, ...template }));
}

/** Only the starter files exist without a project. */
export function listResources(): Resource[] {
  return Object.keys(TEMPLATE_KINDS).map((kind) => ({
    name: `template: ${kind}`,
    uri: `stepwell://templates/${kind}`,
    mimeType: MARKDOWN,
  }));
}

export async function readResource(uri: string, context: Context): Promise<ReadResourceResult> {
  for (const { uriTemplate, mimeType = MARKDOWN, read } of TEMPLATES) {
    const pattern = new RegExp(`^${uriTemplate.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`);
    const match = pattern.exec(uri);
    if (!match) continue;
    const { groups = {} } = match;
    const [root, kind, phase] = [groups.root, groups.kind, groups.phase].map(decoded);
    const text = await read(
      { root: absolutePath(typedPath(root!)), kind: kind!, phase: phase! },
      context,
    );
    return { contents: [{ uri, mimeType, text }] };
  }
  throw new StepwellError("UNKNOWN_RESOURCE", `unknown resource: ${quote(uri)}`, {
    hint: "Percent-encode the root as one segment, as in stepwell://%2Fhome%2Fapp/backlog.",
  });
}

async function planAt(root: string, options?: Parameters<typeof loadPlan>[1]): Promise<Plan> {
  return await loadPlan((await openFolders(root)).planRoot, options);
}

async function fileText(root: string, path: string): Promise<string> {
  return (await planAt(root, { only: [path] })).file(path).text;
}

function pathOf(kind: string, paths: Record<string, string>): string {
  if (Object.hasOwn(paths, kind)) return paths[kind]!;
  throw new StepwellError("UNKNOWN_RESOURCE", `unknown kind: ${quote(kind)}`, {
    hint: `Use one of ${Object.keys(paths).join(", ")}.`,
  });
}

function decoded(segment = ""): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
