import "./quick_schemas.ts";
// That one must load before the SDK.
import { Server, type ServerContext } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { quote, usageError } from "../base/error.ts";
import { VERSION } from "../base/version.ts";
import { absolutePath, host } from "../host/mod.ts";
import { createContext } from "../operations/context.ts";
import type { CatalogEntry, Context, Detail, Operation, ToolSet } from "../operations/operation.ts";
import { writeAsServer } from "../store/journal/writer.ts";
import { ClientView, startFolder } from "./client.ts";
import { isOffered, LOOP_INSTRUCTIONS, loopParamsOf } from "./loop_set.ts";
import { startProgress } from "./progress.ts";
import { refuse } from "./protocol_errors.ts";
import { REPLY_LIMIT } from "./reply_size.ts";
import { callTool, describeTool } from "./tools.ts";
import { StdioTransport } from "./transport.ts";

interface ServerOptions {
  catalog: readonly CatalogEntry[];
  sets: readonly ToolSet[];
  detail: Detail;
  /** Used by a call that names none. */
  root: string | undefined;
}

/** What the handlers of one connection share. */
interface Connection extends ServerOptions {
  server: Server;
  client: ClientView;
  /** Aborts when stdin ends. */
  ending: AbortSignal;
  /** The tool calls in progress. */
  running: Set<Promise<unknown>>;
}

const INSTRUCTIONS = [
  "stepwell keeps a project's plan in BACKLOG.md, PROGRESS.md and docs/archive/.",
  "Use it only in a project that has those files or shares them (.stepwell/config.json), or when the user asks for a plan;",
  "docs_init then creates them. Start with docs_status.",
  "Change the files through these tools, not by hand: that is safe beside other agents.",
  "A write only previews until you pass dryRun: false; its reply says whether it was applied.",
  'Pass detail: "patch" for short previews. root is the project folder, by default the one the server runs in.',
  "Set a step to running before you work on it, and to done only once you have verified it.",
  "Write a test that fails before your change, and never weaken one; if an item cannot be done as written, say so.",
  "A preview of archive_item with verify: true gives the verdict.",
].join(" ");

/** Serves until stdin closes or stdout breaks. */
export async function serve(options: ServerOptions): Promise<void> {
  writeAsServer();
  const transport = new StdioTransport();
  const running = new Set<Promise<unknown>>();
  // The client's first message decides which revision of the protocol the SDK speaks.
  serveStdio(() => {
    const server = createServer(options);
    const client = new ClientView(server);
    const connection = { ...options, server, client, ending: transport.inputEnded, running };
    serveTools(connection);
    serveResources(connection);
    servePrompts(connection);
    return server;
  }, { transport });
  await transport.closed;
  // A write in progress finishes, and a run gets to end its processes.
  await Promise.all(running);
}

function createServer({ sets }: ServerOptions): Server {
  const instructions = [
    sets.includes("loop") && LOOP_INSTRUCTIONS,
    (sets.includes("plan") || !sets.includes("loop")) && INSTRUCTIONS,
  ];
  return new Server({ name: "stepwell", version: VERSION }, {
    capabilities: { tools: {}, resources: {}, prompts: {} },
    instructions: instructions.filter(Boolean).join(" "),
    // Only elicitation uses one, and the default is slow to set up.
    jsonSchemaValidator: {
      getValidator() {
        throw new TypeError("This server asks its client no questions");
      },
    },
  });
}

/** Makes the context of one call; `root` is the caller's argument. */
async function contextFor(
  connection: Connection,
  request: ServerContext,
  { operation, root, ...call }: Pick<Context, "report" | "hasOnlyLoopTools"> & {
    operation: Pick<Operation, "root">;
    root?: string;
  },
): Promise<Context> {
  const { client, catalog, detail, ending } = connection;
  const givenRoot = root || connection.root;
  const searches = !givenRoot && operation.root !== "none";
  return createContext(operation, {
    surface: "mcp",
    catalog,
    givenRoot,
    start: searches
      ? startFolder(await client.roots(request), absolutePath(host.cwd()))
      : undefined,
    detail,
    mayRunCommands: mayRunCommands(connection),
    mayRunChecks: true,
    mayFillPlaceholders: true,
    clientName: client.name(request) || "agent",
    replyLimit: REPLY_LIMIT,
    signal: AbortSignal.any([request.mcpReq.signal, ending]),
    ...call,
  });
}

function mayRunCommands({ sets }: Connection): boolean {
  return sets.includes("pipeline");
}

function offeredTools({ catalog, sets }: Connection): CatalogEntry[] {
  return catalog.filter((entry) => isOffered(entry, sets));
}

function serveTools(connection: Connection): void {
  const { server, client, sets, running } = connection;
  const offered = offeredTools(connection);

  server.setRequestHandler("tools/list", async () => ({
    tools: await Promise.all(
      offered.map(async (entry) =>
        describeTool(entry, (await entry.load()).operation, {
          mayRunCommands: mayRunCommands(connection),
          shown: loopParamsOf(entry.tool!.name, sets),
        })
      ),
    ),
  }));

  server.setRequestHandler("tools/call", ({ params: { name, arguments: args = {} } }, request) => {
    const entry = offered.find(({ tool }) => tool!.name === name) ??
      refuse(unknownTool(name, connection));
    const knowsRoot = args.root || args.projectDir || connection.root;
    const question = !knowsRoot && client.rootsQuestion(request);
    if (question) return question;
    const { report, end } = startProgress(request);
    const shown = loopParamsOf(name, sets);
    const call = callTool(
      entry,
      args,
      {
        contextFor: (operation, root) =>
          contextFor(connection, request, { operation, root, report, hasOnlyLoopTools: !!shown }),
        shown,
      },
    );
    running.add(call);
    return call.finally(end).finally(() => running.delete(call));
  });
}

function unknownTool(name: string, { catalog, sets }: Connection): Error {
  const tool = catalog.find(({ tool }) => tool?.name === name)?.tool;
  return usageError(
    `unknown tool: ${quote(name)}`,
    tool ? `Start the server with --tools ${[...sets, tool.set]}.` : "tools/list names the tools.",
  );
}

function serveResources(connection: Connection): void {
  const { server } = connection;
  const resources = () => import("./resources.ts");
  server.setRequestHandler("resources/list", async () => ({
    resources: (await resources()).listResources(),
  }));
  server.setRequestHandler("resources/templates/list", async () => ({
    resourceTemplates: (await resources()).listTemplates(),
  }));
  server.setRequestHandler("resources/read", async ({ params }, request) => {
    const context = await contextFor(connection, request, { operation: { root: "none" } });
    return await (await resources()).readResource(params.uri, context).catch(refuse);
  });
}

function servePrompts(connection: Connection): void {
  const { server, client } = connection;
  const prompts = () => import("./prompts/mod.ts");
  server.setRequestHandler("prompts/list", async () => ({
    prompts: (await prompts()).listPrompts(),
  }));
  server.setRequestHandler("prompts/get", async ({ params }, request) => {
    const knowsRoot = params.arguments?.root || connection.root;
    const question = !knowsRoot && client.rootsQuestion(request);
    return question || await (await prompts()).getPrompt(params, {
      contextFor: (root) => contextFor(connection, request, { operation: {}, root }),
      hasTool: (name) => offeredTools(connection).some(({ tool }) => tool!.name === name),
    }).catch(refuse);
  });
}
