import { quote, StepwellError, usageError } from "../../base/error.ts";
import type { Item } from "../../plan/item/item.ts";
import type { EditFacts, Workspace } from "../plan_edit.ts";
import { BATCH_STEPS, blame, type Request } from "./input.ts";

/** What one operation of a batch did. */
export interface BatchOutcome extends EditFacts {
  op: string;
}

/** It must be plain where a ref ends within a step's name. */
const REF = /[\p{L}\p{M}\p{N}_-]+(?:\.[\p{L}\p{M}\p{N}_-]+)*/u;
const CITATION = new RegExp(`\\$(${REF.source})`, "gu");

/** One pass over the operations of a batch, in one revision. */
export class BatchRun {
  readonly results: BatchOutcome[] = [];
  /** The ID that each `ref` stands for. */
  readonly refs: Map<string, string> = new Map();
  readonly #links: { request: Request; id: string; named: unknown[] }[] = [];

  constructor(requests: readonly Request[], workspace: Workspace) {
    for (const request of requests) {
      try {
        this.#plan(request, workspace);
      } catch (error) {
        throw blame(request, error);
      }
    }
  }

  /** Links are checked after the last operation; this traces a refused one back to its own. */
  blameLink(error: unknown): unknown {
    if (!(error instanceof StepwellError)) return error;
    const cycle = new Set<unknown>(error.data?.cycle as string[] | undefined);
    const link = error.code === "DEP_CYCLE"
      ? this.#links.findLast(({ id, named }) => cycle.has(id) && named.some((id) => cycle.has(id)))
      : this.#links.find(({ named }) => named.includes(error.data?.unknownLink));
    return link ? blame(link.request, error) : error;
  }

  #plan(request: Request, workspace: Workspace): void {
    const { op } = request;
    const input = this.#resolved(request.input);
    const step = BATCH_STEPS[op]!;
    const made = step.make(input, workspace);
    const facts = step.factsOf?.(made, input) ?? { id: (made as Item).id };
    this.results.push({ op, ...facts });
    const named = [input.dependsOn ?? [], input.parent ?? []].flat();
    if (named.length > 0) this.#links.push({ request, id: facts.id!, named });
    if (typeof input.ref !== "string") return;
    const ref = input.ref.replace(/^\$/, "");
    if (REF.exec(ref)?.[0] !== ref) {
      throw usageError(`invalid ref ${quote(input.ref)}`, "Give one word, such as login-form.");
    }
    if (this.refs.has(ref)) throw usageError(`the ref ${quote(ref)} is taken`, "Choose another.");
    this.refs.set(ref, facts.id!);
  }

  #resolved(input: Record<string, unknown>): Record<string, unknown> {
    const { id, parent, dependsOn, steps } = input as {
      id?: string;
      parent?: string;
      dependsOn?: string[];
      steps?: { name: string }[];
    };
    // In a step's name, a dollar sign that names no ref is text.
    const cite = (name: string) =>
      name.replace(CITATION, (word, ref) => this.refs.get(ref) ?? word);
    return {
      ...input,
      id: id && this.#idOf(id),
      parent: parent && this.#idOf(parent),
      dependsOn: dependsOn?.map((other) => this.#idOf(other)),
      steps: steps?.map((step) => ({ ...step, name: cite(step.name) })),
    };
  }

  #idOf(word: string): string {
    const id = word.startsWith("$") ? this.refs.get(word.slice(1)) : word;
    if (id !== undefined) return id;
    throw usageError(
      `unknown ref ${quote(word)}`,
      `An earlier add must have "ref": ${quote(word.slice(1))}.`,
    );
  }
}
