// @ts-types="@modelcontextprotocol/sdk/server/index"
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  CallToolRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  ReadResourceRequestSchema,
  type ServerNotification,
} from "@modelcontextprotocol/sdk/types.js";
import { createContext } from "../operations/context.ts";
import type { CatalogEntry, Context, Detail, Operation, ToolSet } from "../operations/operation.ts";
import { explainError } from "../host/explain_error.ts";
import { VERSION } from "../base/version.ts";
import { watchClientRoots } from "./client_roots.ts";
import { REPLY_LIMIT } from "./reply_size.ts";
import { callTool, describeTool } from "./tools.ts";
import { StdioTransport } from "./transport.ts";

export interface ServerOptions {
  catalog: readonly CatalogEntry[];
  sets: readonly ToolSet[];
  detail: Detail;
  /** Used by a call that names none. */
  root: string | undefined;
}

/** Makes the context of one call; `root` is the caller's argument. */
export type ContextFactory = (
  operation: Pick<Operation, "root">,
  root: string | undefined,
  more?: Pick<Context, "signal" | "report">,
) => Promise<Context>;

const INSTRUCTIONS = [
  "stepwell keeps a project's plan in BACKLOG.md, PROGRESS.md and docs/archive/.",
  "Use it only in a project that has those files, or when the user asks for a plan;",
  "docs_init then creates them. Start with docs_status.",
  "Change the files through these tools, not by hand: that is safe beside other agents.",
  "A write only previews until you pass dryRun: false; its reply says whether it was applied.",
  'Pass detail: "patch" for short previews. root is the project folder, by default the one the server runs in.',
  "Set a step to running before you work on it, and to done only once you have verified it.",
].join(" ");

/** Serves until stdin closes or stdout breaks. */
export async function serve(options: ServerOptions): Promise<void> {
  const server = new Server(
    { name: "stepwell", version: VERSION },
    {
      capabilities: { tools: {}, resources: {}, prompts: {} },
      instructions: INSTRUCTIONS,
      // Only elicitation uses one, and the default is slow to set up.
      jsonSchemaValidator: {
        getValidator() {
          throw new TypeError("This server asks its client no questions");
        },
      },
    },
  );
  const transport = new StdioTransport();
  const ending = new AbortController();
  transport.oninputend = () => ending.abort();

  const clientRoot = watchClientRoots(server);
  const contextFor: ContextFactory = async (operation, root, more) => {
    const givenRoot = root || options.root;
    return createContext(operation, {
      surface: "mcp",
      catalog: options.catalog,
      givenRoot,
      start: givenRoot || operation.root === "none" ? undefined : await clientRoot(),
      detail: options.detail,
      mayRunCommands: options.sets.includes("pipeline"),
      replyLimit: REPLY_LIMIT,
      ...more,
    });
  };
  const running = serveTools(server, { ...options, contextFor, ending: ending.signal });
  serveResources(server, contextFor);
  servePrompts(server, { ...options, contextFor });

  const closed = new Promise<void>((resolve) => server.onclose = resolve);
  await server.connect(transport);
  await closed;
  // A write in progress finishes, and a run gets to end its processes.
  await Promise.all(running);
}

/** Gives the calls in progress. */
function serveTools(
  server: Server,
  { catalog, sets, contextFor, ending }: ServerOptions & {
    contextFor: ContextFactory;
    ending: AbortSignal;
  },
): Set<Promise<unknown>> {
  const offered = catalog.filter(({ tool }) => tool && sets.includes(tool.set));
  const running = new Set<Promise<unknown>>();

  server.setRequestHandler(ListToolsRequestSchema, async () => ({
    tools: await Promise.all(
      offered.map(async ({ tool, load }) => describeTool(tool!.name, (await load()).operation)),
    ),
  }));

  server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) => {
    const entry = catalog.find(({ tool }) => tool?.name === params.name);
    if (!entry || !offered.includes(entry)) {
      const hint = entry
        ? `Start the server with --tools ${[...sets, entry.tool!.set]}.`
        : "tools/list names the tools.";
      const text = `unknown tool: ${params.name}. ${hint}`;
      return { content: [{ type: "text", text }], isError: true };
    }
    const more = {
      signal: AbortSignal.any([extra.signal, ending]),
      report: progressReporter(params._meta?.progressToken, extra.sendNotification),
    };
    const call = callTool(entry, params.arguments ?? {}, (op, root) => contextFor(op, root, more));
    running.add(call);
    return call.finally(() => running.delete(call));
  });
  return running;
}

function progressReporter(
  progressToken: string | number | undefined,
  send: (notification: ServerNotification) => Promise<void>,
): Context["report"] {
  if (progressToken === undefined) return undefined;
  let progress = -1;
  return ({ message, done = 0, total }) => {
    // The protocol wants every notification to be further along than the last.
    progress = done > progress ? done : progress + 0.001;
    const params = { progressToken, progress, total, message };
    send({ method: "notifications/progress", params }).catch(() => {});
  };
}

function serveResources(server: Server, contextFor: ContextFactory): void {
  const resources = () => import("./resources.ts");
  server.setRequestHandler(ListResourcesRequestSchema, async () => ({
    resources: (await resources()).listResources(),
  }));
  server.setRequestHandler(ListResourceTemplatesRequestSchema, async () => ({
    resourceTemplates: (await resources()).listTemplates(),
  }));
  server.setRequestHandler(ReadResourceRequestSchema, async ({ params }) => {
    const context = await contextFor({ root: "none" }, undefined);
    return await (await resources()).readResource(params.uri, context).catch(refuse);
  });
}

function servePrompts(
  server: Server,
  { catalog, sets, contextFor }: ServerOptions & { contextFor: ContextFactory },
): void {
  const prompts = () => import("./prompts.ts");
  server.setRequestHandler(ListPromptsRequestSchema, async () => ({
    prompts: (await prompts()).listPrompts(),
  }));
  server.setRequestHandler(
    GetPromptRequestSchema,
    async ({ params }) =>
      (await prompts()).getPrompt(params, {
        contextFor: (root) => contextFor({}, root),
        hasTool: (name) =>
          catalog.some(({ tool }) => tool?.name === name && sets.includes(tool.set)),
      }).catch(refuse),
  );
}

/** Outside tools, a failure is a protocol error. */
function refuse(error: unknown): never {
  const { message, hint } = explainError(error);
  // An McpError would put its code before the message, and the client does that again.
  throw Object.assign(new Error(`${message}. ${hint}`), { code: ErrorCode.InvalidParams });
}
