/** Keeps a run of another folder readable here by its id, once that folder is gone. */
import { basename } from "pathe";
import { host } from "../../host/mod.ts";
import { replaceFile } from "../../host/replace_file.ts";
import { readStoredText, storePath } from "../layout.ts";
import { Blobs } from "./blobs.ts";
import { withLease } from "./leases.ts";
import { blobsOf } from "./records.ts";
import { RUN_FILE, runWithId, UNITS_FILE, withUnits } from "./runs.ts";

export async function adoptRun(
  id: string,
  { from, to }: { from: string; to: string },
): Promise<void> {
  const run = runWithId(from, id);
  if (!run) return;
  const hashes = withUnits(run).units.flatMap(blobsOf);
  const [source, target] = [new Blobs(from), new Blobs(to)];
  await withLease(to, `adopt-${id}`, () => {
    for (const hash of new Set([run.record.input, ...hashes])) {
      if (hash && source.has(hash)) target.putPieces(source.pieces(hash));
    }
    const folder = storePath(to, "adopted", basename(run.folder));
    host.makeFolder(folder);
    // Readers pass over a folder until it has the last of these.
    for (const name of [UNITS_FILE, RUN_FILE]) {
      replaceFile(`${folder}/${name}`, readStoredText(`${run.folder}/${name}`) ?? "");
    }
  });
}
