/** How the callers of an operation differ. A handler asks for one of these, never for its caller. */
export interface Capabilities {
  /** How a hint names an input: `--verify`, `verify: true`, or not at all, as beside a form. */
  namesInputsAs: "flags" | "parameters" | "controls";
  /** Whether the caller typed its paths in our working folder. Otherwise they start at the root. */
  sharesWorkingFolder: boolean;
  /** Whether input may come from a file or from stdin. A server reads none on a client's word. */
  mayReadInputFiles: boolean;
  /** Whether a command that it gives as an item's check becomes a step of the pipeline. */
  mayDefineSteps: boolean;
  /** Whether a backup that it restores may change the pipeline and the runner's settings. */
  mayRestoreCommands: boolean;
  /** Whether it must keep to the project's folder, and neither name nor look for files above it. */
  isConfined: boolean;
  /** Whether it pays for each character of a reply, as a model does. */
  wantsLeanReplies: boolean;
  /** Whether it shows a preview's changes even if it asked for no `detail`. */
  showsEveryDiff: boolean;
  /** Whether a server that it starts keeps the call open until Ctrl-C. */
  servesInForeground: boolean;
  /** Whether `commit` goes ahead although findings about the change remain. */
  commitsDespiteFindings: boolean;
  /** Whether it is known to be a person, and no agent. */
  isPerson: boolean;
}

const PROGRAM: Capabilities = {
  namesInputsAs: "parameters",
  sharesWorkingFolder: false,
  mayReadInputFiles: false,
  mayDefineSteps: false,
  mayRestoreCommands: true,
  isConfined: false,
  wantsLeanReplies: false,
  showsEveryDiff: false,
  servesInForeground: false,
  commitsDespiteFindings: false,
  isPerson: false,
};

export const SURFACES = {
  cli: {
    ...PROGRAM,
    namesInputsAs: "flags",
    sharesWorkingFolder: true,
    mayReadInputFiles: true,
    mayDefineSteps: true,
    servesInForeground: true,
    commitsDespiteFindings: true,
  },
  mcp: { ...PROGRAM, wantsLeanReplies: true },
  web: {
    ...PROGRAM,
    namesInputsAs: "controls",
    isConfined: true,
    mayRestoreCommands: false,
    showsEveryDiff: true,
    isPerson: true,
  },
  library: { ...PROGRAM, mayReadInputFiles: true },
} as const satisfies Record<string, Capabilities>;

export type Surface = keyof typeof SURFACES;
