/** Runs other programs for the packaging scripts. */
import { REPOSITORY } from "../build/bundle.ts";

type RunOptions = Pick<Deno.CommandOptions, "cwd" | "env" | "clearEnv" | "signal">;

/** Runs a command, which must succeed, in the repository unless told otherwise. */
export async function run(
  [program, ...args]: readonly string[],
  { env, ...options }: RunOptions = {},
): Promise<{ stdout: string; stderr: string }> {
  const output = await new Deno.Command(program!, {
    args,
    cwd: REPOSITORY,
    env: { NO_COLOR: "1", ...env },
    stdin: "null",
    ...options,
  }).output();
  const decoder = new TextDecoder();
  const [stdout, stderr] = [decoder.decode(output.stdout), decoder.decode(output.stderr)];
  if (output.success) return { stdout, stderr };
  throw new Error(`${program} ${args.join(" ")} exited with ${output.code}:\n${stdout}${stderr}`);
}

/** A folder that goes at the end of its `using` block. */
export function scratchFolder(): { path: string } & Disposable {
  const path = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "stepwell-" }));
  return { path, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}

export function print(line: string): void {
  Deno.stdout.writeSync(new TextEncoder().encode(`${line}\n`));
}
