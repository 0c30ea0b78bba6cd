/** Starts and stops the workspace's server. */
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { StepwellError, usageError } from "../../base/error.ts";
import { errorCode } from "../../host/mod.ts";
import type { CatalogEntry } from "../../operations/operation.ts";
import type { Page } from "../protocol.ts";
import { loadAssets } from "./assets.ts";
import { Projects } from "./projects.ts";
import { respond, type Site } from "./routes.ts";

const LOOPBACK = "127.0.0.1";
const DEFAULT_PORT = 7860;
const PORTS_TRIED = 100;
const HIGHEST_PORT = 65_535;

interface ServerOptions {
  root: string;
  catalog: readonly CatalogEntry[];
  /** Whether the page may run checks and agents. It gets no more rights than whoever opens it. */
  mayRunCommands?: boolean;
  /** This port and no other; 0 is any free one. */
  port?: number;
  /** Without `port`: where the search for a free one starts. */
  firstPort?: number;
}

export interface WebServer {
  /** The address that it is bound to. */
  host: string;
  port: number;
  /** Makes a project reachable, and gives the address of one of its pages. */
  addressOf(root: string, page?: Page): Promise<string>;
  close(): Promise<void>;
}

export async function startServer(options: ServerOptions): Promise<WebServer> {
  const site: Site = {
    token: randomBytes(24).toString("base64url"),
    assets: await loadAssets(),
    projects: new Projects(),
    catalog: options.catalog,
    mayRunCommands: !!options.mayRunCommands,
  };
  const first = await site.projects.serve(options.root);
  const server = await listen(site, options);
  const { address: host, port } = server.address() as AddressInfo;
  return {
    host,
    port,
    async addressOf(root, page) {
      const id = await site.projects.serve(root);
      const project = id === first ? "" : `&project=${id}`;
      return `http://${host}:${port}/${page ?? ""}?token=${site.token}${project}`;
    },
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

async function listen(site: Site, { port, firstPort = DEFAULT_PORT }: ServerOptions) {
  if (port !== undefined && port > HIGHEST_PORT) {
    throw usageError(`invalid port ${port}`, `Give a number up to ${HIGHEST_PORT}.`);
  }
  const [from, to] = port === undefined ? [firstPort, firstPort + PORTS_TRIED - 1] : [port, port];
  let cause = "";
  for (let candidate = from; candidate <= to; candidate++) {
    const server: Server = createServer((request, response) => respond(request, response, site));
    try {
      await once(server.listen(candidate, LOOPBACK), "listening");
      return server;
    } catch (error) {
      const code = errorCode(error);
      if (code !== "EADDRINUSE" && code !== "EACCES") throw error;
      cause = code === "EACCES" ? "not open to this user" : "taken";
    }
  }
  const ports = from === to ? `port ${from} is` : `the ports ${from} to ${to} are`;
  throw new StepwellError("PORT_TAKEN", `${ports} ${cause}`, {
    hint: "Choose another port, or give 0 for any free one.",
  });
}
