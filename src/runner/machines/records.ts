/**
 * What runners tell each other through the remote. Anyone who may push can write it, so it is only
 * data: it has no command, no path and no approval, and whatever else it holds is dropped.
 */
import * as z from "zod/mini";
import { PROOF_VERDICTS } from "../../plan/item/ending.ts";
import { isPlainName } from "../../store/sharing.ts";
import { ACTIVE_STAGES, type Job, SETBACK_KINDS } from "../state/job.ts";

const TEXT = z.pipe(z.string(), z.transform((text) => text.replace(/[^\P{Cc}\n\t]/gu, "")));
const LINE = z.pipe(z.string(), z.transform((text) => text.replace(/\p{Cc}/gu, " ")));
const LINES = z.array(LINE);
const ID = z.string().check(z.regex(/^[A-Z]+\d+$/));
const OBJECT = z.string().check(z.regex(/^[\da-f]{40,64}$/));
const BRANCH = z.string().check(z.refine(isPlainName));
const TIME = z.iso.datetime();
const VERDICT = z.enum(PROOF_VERDICTS);
const FLAG = z.optional(z.boolean());

const EVIDENCE = z.object({
  steps: LINES,
  tree: z.optional(OBJECT),
  needsNoTest: FLAG,
  citation: z.optional(z.object({
    verdict: VERDICT,
    basis: LINE,
    runs: z.array(z.object({ steps: LINES, id: z.optional(z.string().check(z.regex(/^\w+$/))) })),
  })),
});

/** What a check printed and what the agent said on the way may hold secrets, and stay where they are. */
const JOB = z.object({
  id: ID,
  title: LINE,
  stage: z.enum([...ACTIVE_STAGES, "parked", "blocked", "paused"]),
  resumeAt: z.enum(["agent", "check", "land"]),
  attempt: z.int(),
  reason: z.optional(TEXT),
  setback: z.optional(z.object({ kind: z.enum(SETBACK_KINDS), cause: TEXT })),
  concern: z.optional(TEXT),
  question: z.optional(TEXT),
  evidence: z.optional(EVIDENCE),
  checkResults: z.optional(
    z.array(z.object({ step: LINE, passed: z.boolean(), message: z.optional(LINE) })),
  ),
  checks: z.optional(LINES),
  expect: z.optional(VERDICT),
  refusedTree: z.optional(OBJECT),
  unticked: z.optional(z.object({ attempt: z.array(TEXT), job: z.array(TEXT) })),
  summary: z.optional(LINE),
  message: z.optional(TEXT),
  committedMessage: z.optional(TEXT),
  wasRejected: FLAG,
  isOnlyParts: FLAG,
  isConfined: FLAG,
  assignedTo: z.optional(LINE),
  runner: LINE,
  actor: LINE,
  agent: LINE,
  trunk: BRANCH,
  landing: z.optional(z.object({ from: OBJECT, to: OBJECT, codeTree: OBJECT, at: TIME })),
  usage: z.object({
    inputTokens: z.number(),
    outputTokens: z.number(),
    dollars: z.optional(z.number()),
  }),
  startedAt: TIME,
  updatedAt: TIME,
});

const KEPT_JOB = z.object({ version: z.literal(1), machine: LINE, job: JOB });

const LEASE = z.object({
  version: z.literal(1),
  machine: LINE,
  trunk: BRANCH,
  seconds: z.number(),
  /** In milliseconds since 1970. It is 0 once the lease is revoked. */
  until: z.number(),
  jobs: z.array(JOB),
  places: z.array(z.object({
    id: ID,
    ticket: z.number(),
    isConfined: z.boolean(),
    work: z.optional(z.object({ base: OBJECT, head: OBJECT })),
  })),
});

type JobRecord = z.infer<typeof JOB>;
type KeptJob = z.infer<typeof KEPT_JOB>;
export type LeaseRecord = z.infer<typeof LEASE>;

export function recordOf(job: Job): JobRecord {
  return JOB.parse({ ...job, isConfined: !!job.isConfined });
}

/** As a job of another machine, with no folder here. Its work is the step from `base` to `head`. */
export function jobOf(
  { evidence, isConfined, resumeAt, ...record }: JobRecord,
  own: Pick<Job, "machine" | "branch"> & Partial<Job>,
): Job {
  return {
    ...record,
    version: 1,
    // Only a person's approval lets it pass by the checks of this machine.
    resumeAt: resumeAt === "land" ? "check" : resumeAt,
    evidence: evidence && record.stage !== "paused" ? { ...evidence, failures: [] } : undefined,
    isConfined: isConfined !== false,
    addedItems: [],
    landsOn: "trunk",
    pushes: true,
    folder: "",
    ...own,
  };
}

export function readKeptJob(text: string): KeptJob | undefined {
  return read(KEPT_JOB, text);
}

export function readLease(text: string): LeaseRecord | undefined {
  return read(LEASE, text);
}

/** A record that is damaged, or from a later version, counts as none. */
function read<T>(schema: z.ZodMiniType<T>, text: string): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
