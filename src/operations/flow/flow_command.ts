/** What every flow command shares: its flags, how it finds the state file, and how it fails. */
import { join } from "pathe";
import { usageError } from "../../base/error.ts";
import { asFileError, findStateFile, type FlowPlace, notFound, placeOf } from "../../flow/load.ts";
import { CONFIG_FILE, STATE_FILE } from "../../flow/paths.ts";
import { absolutePath, host, nativePath } from "../../host/mod.ts";
import { type Context, defineOperation, type Failure, type Operation } from "../operation.ts";
import { flag, list, optional, type Param, type Params, text } from "../params.ts";

export const flowFile = optional(
  text(`The state file. Default: the nearest ${STATE_FILE}`, { placeholder: "FILE", only: "cli" }),
);

export const config = optional(
  text(`Default: ${CONFIG_FILE}`, { placeholder: "FILE", only: "cli" }),
);

const UNUSED = { hidden: true, only: "cli" } as const;
const SHARED_VALUES =
  "config total gate role interval timeout stallAfter profile model workingDir as".split(" ");

/** Loose words, each kept as it was typed. Without a placeholder, help leaves them out. */
function looseWords(placeholder: string): Param<string[] | undefined> {
  return {
    ...optional(list(text("", { ...UNUSED, placeholder }))),
    coerce: (value) => value === undefined ? undefined : [value].flat(),
  };
}

type FlowParams<S> = S & { flowFile: typeof flowFile };

/** Scripts pass any flow flag to any verb, and expect those it does not use to be ignored. */
export function defineFlowCommand<S extends Params, Result>(
  verb: string,
  { params: own, ...operation }: Omit<Operation<FlowParams<S>, Result>, "params"> & { params: S },
): Operation<FlowParams<S>, Result> {
  const ignored: Params = {
    ...Object.fromEntries(SHARED_VALUES.map((name) => [name, optional(text("", UNUSED))])),
    message: optional(text("", { ...UNUSED, short: "m" })),
    allowDirty: flag("", UNUSED),
    once: flag("", UNUSED),
  };
  const words = looseWords("message" in own ? "REASON" : "");
  return defineOperation({
    root: "here",
    positionals: ["words"],
    errorLine: errorLineOf(verb),
    // `own` comes first for its order, and last to win.
    params: { ...own, flowFile, words, ...ignored, ...own },
    ...operation,
  });
}

export function errorLineOf(verb: string): (error: Failure) => string {
  return ({ message, exitCode = 1 }) =>
    `flow: ${verb} ${exitCode > 2 ? "failed" : "refused"}: ${message}`;
}

/** The state file that the caller means, which need not exist. */
export function intendedPlace({ flowFile }: { flowFile?: string }, context: Context): FlowPlace {
  if (flowFile && context.isConfined) {
    throw usageError("the web workspace cannot name a state file", "Leave out flowFile.");
  }
  try {
    if (flowFile) return placeOf(absolutePath(flowFile, context.cwd));
    const found = searchesUpward(context) ? findStateFile(context.codeRoot) : undefined;
    return placeOf(found ?? join(context.codeRoot, STATE_FILE));
  } catch (error) {
    throw asFileError(error);
  }
}

/** The same, for a file that must be there. */
export function locate(input: { flowFile?: string }, context: Context): FlowPlace {
  const place = intendedPlace(input, context);
  try {
    if (host.stat(place.path)) return place;
  } catch (error) {
    throw asFileError(error);
  }
  throw notFound(
    !input.flowFile && searchesUpward(context)
      ? `there is no ${STATE_FILE} in ${nativePath(context.codeRoot)} or above it`
      : `there is no ${nativePath(place.path)}`,
  );
}

export function configPath(input: { config?: string }, place: FlowPlace, context: Context): string {
  return input.config ? absolutePath(input.config, context.cwd) : join(place.root, CONFIG_FILE);
}

function searchesUpward({ givenRoot, isConfined }: Context): boolean {
  return !givenRoot && !isConfined;
}
