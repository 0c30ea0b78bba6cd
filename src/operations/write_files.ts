import { type FilesPlanner, writeFiles } from "../project/write_files.ts";
import type { Context } from "./operation.ts";
import { resultOfWrite, type WriteInput, type WriteResult } from "./writing.ts";

/** `runWrite` for whole files. It lies apart, since no everyday command needs it. */
export async function runFilesWrite<Facts extends object>(
  input: WriteInput,
  context: Context,
  planner: FilesPlanner<Facts>,
): Promise<WriteResult<Facts>> {
  const write = await writeFiles(input, context, planner);
  // A result names its files from the plan's folder.
  return await resultOfWrite(write, input, { ...context, planRoot: context[planner.root] });
}
