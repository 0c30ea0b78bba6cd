/**
 * What the server knows of its client. Up to revision 2025-11-25 a client introduces itself once
 * and may be asked questions. Since 2026-07-28 each request carries the introduction, and a
 * question is a reply that makes the client send the request again with the answer.
 */
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type Implementation,
  inputRequired,
  type InputRequiredResult,
  inputResponse,
  type Root,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { isAbsolute, relative } from "pathe";
import { realPath } from "../host/links.ts";
import { absolutePath, host } from "../host/mod.ts";
import { pathOfUri } from "../host/typed_path.ts";
import { findProject } from "../store/plan/location.ts";

/** Some clients announce roots and then never answer. */
const ROOTS_TIMEOUT_MS = 2000;

export class ClientView {
  #roots: Promise<Root[]> | undefined;

  constructor(private readonly server: Server) {
    server.setNotificationHandler("notifications/roots/list_changed", () => {
      this.#roots = undefined;
    });
  }

  /** Such as `claude-code`. */
  name(request: ServerContext): string | undefined {
    const info = introduction<Implementation>(request, CLIENT_INFO_META_KEY);
    return (info ?? this.server.getClientVersion())?.name;
  }

  /** The reply that asks for the roots, if the request has to come again with them. */
  rootsQuestion(request: ServerContext): InputRequiredResult | undefined {
    const capabilities = introduction<ClientCapabilities>(request, CLIENT_CAPABILITIES_META_KEY);
    if (!capabilities?.roots || request.mcpReq.inputResponses) return undefined;
    return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
  }

  /** The URIs of the client's workspace folders. */
  async roots(request: ServerContext): Promise<string[]> {
    const answer = inputResponse(request.mcpReq.inputResponses, "roots");
    const roots = answer.kind === "roots" ? answer.roots : await (this.#roots ??= this.#ask());
    return roots.map((root) => String(root?.uri));
  }

  async #ask(): Promise<Root[]> {
    if (!this.server.getClientCapabilities()?.roots) return [];
    return await this.server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS })
      .then(({ roots }) => roots, () => []);
  }
}

function introduction<T>({ mcpReq }: ServerContext, key: string): T | undefined {
  return (mcpReq.envelope as Record<string, T> | undefined)?.[key];
}

/**
 * Where to look for the project, given the client's roots: the first place that has a plan, or else
 * the first. The working folder comes before the roots if it lies in one of them.
 */
export function startFolder(rootUris: readonly string[], workingFolder: string): string {
  const roots = rootUris.flatMap(localFolder);
  const own = roots.find((root) => contains(root, workingFolder));
  const places = own ? [workingFolder, ...roots] : roots;
  return places.find((place) => findProject(place)) ?? own ?? roots[0] ?? workingFolder;
}

function localFolder(uri: string): string[] {
  try {
    return /^file:/i.test(uri) ? [absolutePath(pathOfUri(uri, host.isWindows))] : [];
  } catch {
    return [];
  }
}

function contains(outer: string, inner: string): boolean {
  try {
    const way = relative(realPath(outer), realPath(inner));
    return !isAbsolute(way) && way.split("/")[0] !== "..";
  } catch {
    // A root that cannot be opened does not hold the folder that the server runs in.
    return false;
  }
}
