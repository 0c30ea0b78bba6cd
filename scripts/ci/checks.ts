import { print } from "../support/programs.ts";

/** Runs checks one by one, prints how each went, and goes on after a failure. */
export class Checks {
  #passed = 0;
  #failed = 0;

  /** Gives whether `action` ran without throwing. */
  async run(name: string, action: () => unknown): Promise<boolean> {
    try {
      await action();
    } catch (error) {
      this.#failed++;
      const message = error instanceof Error ? error.message : String(error);
      print(`FAILED  ${name}\n${message.trim().replace(/^/gm, "        ")}`);
      return false;
    }
    this.#passed++;
    print(`ok      ${name}`);
    return true;
  }

  /** Adds the counts of a program that ends on `N passed` and `N failed`. */
  async count(
    name: string,
    program: () => Promise<{ success: boolean; output: string }>,
  ): Promise<void> {
    const { success, output } = await program();
    const [, passed = 0, failed = 0] =
      [...output.matchAll(/(\d+) passed\b.*?(\d+) failed/g)].at(-1) ?? [];
    this.#passed += Number(passed);
    // A program that crashed, or ran nothing, has failed whatever it counted.
    const hasFailed = !success || Number(passed) === 0;
    this.#failed += Math.max(Number(failed), Number(hasFailed));
    print(`${hasFailed ? "FAILED" : "ok    "}  ${name}`);
  }

  /** Prints the totals, and sets the exit code. */
  finish(): void {
    print(`${this.#passed} passed, ${this.#failed} failed`);
    if (this.#failed > 0) Deno.exitCode = 1;
  }
}
