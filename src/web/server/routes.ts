/** Answers one request. */
import type { IncomingMessage, ServerResponse } from "node:http";
import { quote, StepwellError } from "../../base/error.ts";
import { explainError } from "../../host/explain_error.ts";
import type { CatalogEntry } from "../../operations/operation.ts";
import { requireCommands } from "../../project/caller.ts";
import { ALL_PROJECTS, type ChangeEvent, type ErrorReply, PAGES, type Topic } from "../protocol.ts";
import type { Assets } from "./assets.ts";
import { readBoard, readBoards, readWorkspace } from "./board.ts";
import { watchProjects } from "./changes.ts";
import { readDamage } from "./damage.ts";
import { readInput, requireOwnOrigin, requireToken, SECURITY_HEADERS } from "./guards.ts";
import { readNeeds } from "./needs.ts";
import { type Call, callOperation } from "./operations.ts";
import { readPhases } from "./phases.ts";
import { type Projects, requireFolder } from "./projects.ts";
import { streamRun } from "./runs.ts";

/** What one server serves. */
export interface Site {
  token: string;
  assets: Assets;
  projects: Projects;
  catalog: readonly CatalogEntry[];
  mayRunCommands: boolean;
}

const OPERATIONS = "POST /api/operations/";
const RUNS = "POST /api/run/";
const HEARTBEAT_MS = 20_000;

const MEDIA_TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** Any other error is an operation's refusal. */
const STATUS_CODES: Record<string, number> = {
  USAGE: 400,
  UNAUTHORIZED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  REQUEST_TOO_LARGE: 413,
  INTERNAL: 500,
};
const REFUSED = 409;

export async function respond(
  request: IncomingMessage,
  response: ServerResponse,
  site: Site,
): Promise<void> {
  const send = (status: number, type: string, body: string) =>
    void response.writeHead(status, headersFor(type)).end(body);
  try {
    requireOwnOrigin(request);
    const address = `http://localhost${request.url}`;
    const url = URL.canParse(address) ? new URL(address) : notFound(request.url);
    if (!url.pathname.startsWith("/api/")) {
      const name = assetName(url.pathname);
      if (request.method !== "GET" || !Object.hasOwn(site.assets, name)) notFound(url.pathname);
      return send(200, MEDIA_TYPES[name.slice(name.lastIndexOf("."))]!, site.assets[name]!);
    }
    requireToken(request, site.token);
    if (url.pathname === "/api/events") return await streamChanges(response, site);
    if (`${request.method} ${url.pathname}`.startsWith(RUNS)) {
      requireCommands(site);
      const begin = () => response.writeHead(200, headersFor("application/x-ndjson"));
      return await streamRun(await callOf(request, url, site), { response, begin });
    }
    send(200, "application/json", JSON.stringify(await answer(request, url, site) ?? {}));
  } catch (error) {
    const { code, message, hint, data } = explainError(error);
    const reply: ErrorReply = { error: { code, message, hint, data } };
    // The page asks for refusals as 200, since a browser logs every other status as an error.
    const isQuiet = request.headers.prefer === "errors-in-body" && !(code in STATUS_CODES);
    send(isQuiet ? 200 : STATUS_CODES[code] ?? REFUSED, "application/json", JSON.stringify(reply));
    request.resume();
  }
}

async function answer(request: IncomingMessage, url: URL, site: Site): Promise<unknown> {
  const { projects } = site;
  const route = `${request.method} ${url.pathname}`;
  const id = url.searchParams.get("project") ?? undefined;
  if (route === "GET /api/workspace") {
    return { ...await readWorkspace(await projects.all()), mayRunCommands: site.mayRunCommands };
  }
  if (route === "GET /api/board") {
    return id === ALL_PROJECTS
      ? await readBoards(await projects.some(id))
      : await readBoard(await projects.one(id));
  }
  if (route === "GET /api/phases") return await readPhases(requireFolder(await projects.one(id)));
  if (route === "GET /api/needs") return await readNeeds(requireFolder(await projects.one(id)));
  if (route === "GET /api/damage") return await readDamage(await projects.some(id));
  if (!route.startsWith(OPERATIONS)) notFound(route);
  return await callOperation(await callOf(request, url, site));
}

/** The call at a path such as `/api/operations/tag/add` or `/api/run/work`. */
async function callOf(request: IncomingMessage, url: URL, site: Site): Promise<Call> {
  const command = url.pathname.replace(/^\/api\/\w+\//, "").replace("/", " ");
  const project = await site.projects.one(url.searchParams.get("project") ?? undefined);
  const { root } = command.startsWith("projects ") ? project : requireFolder(project);
  const receipt = url.searchParams.get("receipt") ?? undefined;
  return { command, given: await readInput(request), root, catalog: site.catalog, receipt };
}

/** One line of JSON for each change, and one at the start: from then on none is missed. */
async function streamChanges(response: ServerResponse, { projects }: Site): Promise<void> {
  const closed = new Promise((resolve) => response.on("close", resolve));
  const roots = (await projects.all()).map(({ root }) => root);
  const tell = (topics: Topic[]) =>
    response.write(`${JSON.stringify({ topics } satisfies ChangeEvent)}\n`);
  const stopWatching = watchProjects(roots, tell);
  const heartbeat = setInterval(() => tell([]), HEARTBEAT_MS);
  response.writeHead(200, headersFor("application/x-ndjson"));
  tell([]);
  await closed;
  clearInterval(heartbeat);
  stopWatching();
}

function assetName(path: string): string {
  const isPage = path === "/" || PAGES.some((page) => path === `/${page}`);
  return isPage ? "index.html" : path.replace(/^\/assets\//, "");
}

function headersFor(type: string): Record<string, string> {
  return {
    ...SECURITY_HEADERS,
    "Content-Type": `${type}; charset=utf-8`,
    "Cache-Control": "no-store",
  };
}

function notFound(what: string | undefined): never {
  throw new StepwellError("NOT_FOUND", `there is nothing at ${quote(what)}`, {
    hint: "Open the address that `stepwell web` printed.",
  });
}
