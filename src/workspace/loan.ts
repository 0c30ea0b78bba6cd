/**
 * A workspace that is lent for as long as someone works in it. It stays theirs if their process
 * dies, and is warm for the next holder once they give it back. No check ever runs in one.
 */
import { basename, dirname, join } from "pathe";
import { host } from "../host/mod.ts";
import { replaceFile } from "../host/replace_file.ts";
import type { Confinement } from "../process/sandbox/sandbox.ts";
import { Folder, type Wanted } from "./folder.ts";
import { LOAN_FILE, loanIn, type LoanRecord, locate, type Location } from "./location.ts";
import type { SetUpOptions } from "./set_up.ts";
import { type Slot, takeSlotOf } from "./slots.ts";
import { Workspaces } from "./workspaces.ts";

interface LoanRequest {
  holder: string;
  /** The folder in which its files are to lie. */
  parent: string;
  /** The top of the one that the holder would like, if that is free. */
  preferred?: string;
}

export class Loan {
  private constructor(
    private readonly location: Location,
    private readonly slot: Slot,
    readonly top: string,
  ) {}

  /** Gives the one that the holder has already, or else a free one, or else a new one. */
  static async take(codeRoot: string, { holder, parent, preferred }: LoanRequest): Promise<Loan> {
    const location = await locate(codeRoot);
    const slot = await takeSlotOf(location, (idle) => {
      const lent = idle.flatMap((number) => {
        const record = recordOf(location, number);
        return record ? { number, ...record } : [];
      });
      const free = lent.filter(({ top, holder }) => !holder && dirname(top) === parent);
      return (lent.find((loan) => loan.holder === holder) ??
        free.find(({ top }) => top === preferred) ?? free[0])?.number;
    });
    // Should the cache be emptied, no new workspace may take the place of one that is in use.
    const name = `${basename(parent)}-${slot.number}-${crypto.randomUUID().slice(0, 4)}`;
    const loan = new Loan(
      location,
      slot,
      recordOf(location, slot.number)?.top ?? join(parent, name),
    );
    try {
      host.makeFolder(parent);
      loan.#record(holder);
      return loan;
    } catch (error) {
      slot.release();
      throw error;
    }
  }

  /** Takes up the one that the holder had in an earlier process, if any. */
  static async resume(codeRoot: string, holder: string): Promise<Loan | undefined> {
    const location = await locate(codeRoot);
    const slot = await takeSlotOf(
      location,
      (idle) => idle.find((number) => recordOf(location, number)?.holder === holder),
    );
    const record = recordOf(location, slot.number);
    return record ? new Loan(location, slot, record.top) : void slot.release();
  }

  /** `STEPWELL_SLOT` and `PORT`. */
  get env(): Record<string, string> {
    return this.slot.env;
  }

  /** The commit's tree, and where its submodules come from. */
  read(commit: string, { codeRoot, settings }: SetUpOptions): Promise<Wanted> {
    return new Workspaces(codeRoot, settings).read(commit, this.location);
  }

  /** Has it hold that tree, with what `setup` and `copy` add, and nothing else. Gives its notes. */
  prepare(wanted: Wanted, options: SetUpOptions): Promise<string[]> {
    return new Folder(this.location, this.slot.number).prepare(wanted, options);
  }

  /** A confined program is to work in it, so whatever runs there later must be confined too. */
  markConfined(confinement: Confinement): void {
    new Folder(this.location, this.slot.number).markConfined(confinement);
  }

  giveBack(): void {
    this.#record(undefined);
  }

  /** Ends this process's use of it, whether or not it was given back. */
  [Symbol.dispose](): void {
    this.slot.release();
  }

  #record(holder: string | undefined): void {
    const path = join(this.location.folder, String(this.slot.number));
    host.makeFolder(path);
    replaceFile(join(path, LOAN_FILE), JSON.stringify({ top: this.top, holder }), { flush: true });
  }
}

function recordOf({ folder }: Location, slot: number): LoanRecord | undefined {
  return loanIn(join(folder, String(slot)));
}
