/** What the other worktrees of a repository mean for this one. */
import { join } from "pathe";
import { findRepository, sharedFolder, siblingRoots } from "../../git/repository.ts";
import { nativePath } from "../../host/mod.ts";
import { replaceFile } from "../../host/replace_file.ts";
import { readText } from "../../host/text_file.ts";
import { VIEWS_FILE } from "../../plan/format/paths.ts";
import type { Plan } from "../../plan/plan.ts";
import { readPlan } from "./load.ts";

export interface SiblingPlan {
  root: string;
  plan: Plan;
}

/** The highest ID that each series has reached in any worktree. */
interface IdLedger {
  version: 1;
  highest: Record<string, string>;
}

/** One operation's view of the other worktrees. It reads them only when asked. */
export class Siblings {
  /** Why a worktree could not be taken into account. */
  readonly warnings: string[] = [];
  readonly #root: string;
  readonly #roots: string[];
  readonly #ledgerPath: string | undefined;
  #plans: SiblingPlan[] | undefined;
  #ledger: IdLedger | undefined;

  constructor(root: string) {
    const repository = findRepository(root);
    this.#root = root;
    this.#roots = repository ? siblingRoots(repository) : [];
    this.#ledgerPath = repository && join(sharedFolder(repository), "ids.json");
  }

  /** Their plans as they stand on disk, committed or not. */
  get plans(): readonly SiblingPlan[] {
    return this.#plans ??= this.#roots.flatMap((root) => {
      try {
        return { root, plan: readPlan(root, { lenient: true }) };
      } catch (error) {
        this.#passOver(root, error);
        return [];
      }
    });
  }

  /** The IDs that must not be given out here. */
  reservedIds(): string[] {
    return this.plans.flatMap(({ plan }) => [...plan.usedIds()])
      .concat(Object.values(this.#readLedger().highest), this.#idsInViews());
  }

  /**
   * Notes new IDs where all worktrees see them, even after this one has switched its branch or is
   * gone. The caller holds the lock.
   */
  recordIds(ids: readonly string[]): void {
    if (!this.#ledgerPath || this.#roots.length === 0 || ids.length === 0) return;
    const ledger = this.#readLedger();
    for (const id of ids) {
      const highest = ledger.highest[id[0]!];
      if (!highest || Number(id.slice(1)) > Number(highest.slice(1))) ledger.highest[id[0]!] = id;
    }
    replaceFile(this.#ledgerPath, JSON.stringify(ledger), { flush: true });
  }

  /** A view of this worktree may still hold an item that was reverted. */
  #idsInViews(): string[] {
    try {
      return readText(join(this.#root, VIEWS_FILE))?.match(/(?<="id":\s*")[A-Z]\d+(?=")/g) ?? [];
    } catch {
      // Whoever opens the views is told what is wrong with them; adding an item need not fail.
      return [];
    }
  }

  #readLedger(): IdLedger {
    if (this.#ledger) return this.#ledger;
    this.#ledger = { version: 1, highest: {} };
    try {
      const text = this.#ledgerPath && readText(this.#ledgerPath);
      if (text) Object.assign(this.#ledger.highest, JSON.parse(text).highest);
    } catch (error) {
      // The worktrees themselves still show their IDs, and the next new one replaces the file.
      this.#passOver(this.#ledgerPath!, error);
    }
    return this.#ledger;
  }

  #passOver(path: string, error: unknown): void {
    this.warnings.push(`${nativePath(path)} was passed over: ${(error as Error).message}`);
  }
}
