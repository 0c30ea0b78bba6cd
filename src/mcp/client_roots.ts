import type { Server } from "@modelcontextprotocol/sdk/server/index";
// @ts-types="@modelcontextprotocol/sdk/types"
import { RootsListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { absolutePath } from "../host/mod.ts";
import { findProject } from "../store/plan/location.ts";

/** Some clients announce roots and then never answer. */
const ROOTS_TIMEOUT_MS = 2000;

/** Gives a function that finds the client's workspace folder: one with a plan, if any has. */
export function watchClientRoots(server: Server): () => Promise<string | undefined> {
  let folders: Promise<string[]> | undefined;
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => folders = undefined);
  return async () => {
    const all = await (folders ??= askClient(server));
    return all.find((folder) => findProject(folder)) ?? all[0];
  };
}

async function askClient(server: Server): Promise<string[]> {
  if (!server.getClientCapabilities()?.roots) return [];
  try {
    const { roots } = await server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS });
    const { fileURLToPath } = await import("node:url");
    return roots.map(({ uri }) => absolutePath(fileURLToPath(uri)));
  } catch {
    return [];
  }
}
