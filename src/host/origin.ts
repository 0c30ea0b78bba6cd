/**
 * Where this copy of stepwell came from. What stepwell sets up never fetches it by name, since the
 * package of that name on npm may be someone else's.
 */
import { dirname, join } from "pathe";
import { jsonIn } from "../base/json.ts";
import { readText } from "./text_file.ts";

/** Beside the bundle. It names the commit that was built, since a global install records nothing. */
export const ORIGIN_FILE = "origin.txt";

/** One commit or one tarball, in characters that mean nothing to a shell or to YAML. */
const PINNED =
  /^(?:git\+(?:https|ssh):\/\/[\w@:./~%-]+#[\da-f]{40,64}|https:\/\/[\w@:./~%-]+\.tgz)$/;

interface NpmRecord {
  packages?: Record<string, { resolved?: string }>;
}

/** The address from which npm can fetch the very copy that has this script, if that is known. */
export function originOf(script: string): string | undefined {
  const modules = /^(.*[\\/]node_modules)[\\/]stepwell[\\/]/.exec(script)?.[1];
  const record = modules ? readText(join(modules, ".package-lock.json")) : undefined;
  const resolved = jsonIn<NpmRecord>(record ?? "")?.packages?.["node_modules/stepwell"]?.resolved;
  return pinnedAddress(resolved) ?? pinnedAddress(readText(join(dirname(script), ORIGIN_FILE)));
}

/** The address without its password, if it names one version and serves on any machine. */
export function pinnedAddress(address = ""): string | undefined {
  const bare = address.trim().replace(/(?<=https:\/\/)[^/]*@/, "");
  return PINNED.test(bare) ? bare : undefined;
}

export function fetchedFrom(origin: string): string[] {
  return ["npx", "-y", "--package", origin, "stepwell"];
}
