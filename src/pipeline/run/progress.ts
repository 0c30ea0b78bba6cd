import { someOf } from "../../base/words.ts";
import type { UnitRecord } from "../records/records.ts";

export type ProgressListener = (progress: {
  message: string;
  done: number;
  total: number;
  transient: boolean;
}) => void;

/** Counts units as they end. The total grows as steps fan out. */
export class ProgressTracker {
  private readonly running = new Set<string>();
  private done = 0;

  constructor(private total: number, private readonly listener?: ProgressListener) {}

  expect(more: number): void {
    this.total += more;
  }

  start(name: string): void {
    this.running.add(name);
    this.tell("");
  }

  finish({ name, status }: UnitRecord): void {
    this.running.delete(name);
    this.done++;
    this.tell(`${name} ${status}`);
  }

  private tell(ended: string): void {
    if (!this.listener) return;
    const running = this.running.size > 0 ? `running ${someOf([...this.running], 3)}` : "";
    const message = [ended, running].filter(Boolean).join("; ");
    this.listener({ message, done: this.done, total: this.total, transient: true });
  }
}
