/** Writes a run as it goes, so that a kill at any point leaves a record that can be read. */
import { appendFileSync, closeSync, fsyncSync, openSync } from "node:fs";
import { host } from "../../host/mod.ts";
import { replaceFile } from "../../host/replace_file.ts";
import type { RunRecord, UnitRecord } from "./records.ts";
import { RUN_FILE, STARTS_FILE, UNITS_FILE } from "./runs.ts";

export class Recorder {
  private readonly units: number;

  constructor(private readonly folder: string, record: RunRecord) {
    host.makeFolder(folder);
    replaceFile(`${folder}/${RUN_FILE}`, JSON.stringify(record));
    this.units = openSync(`${folder}/${UNITS_FILE}`, "a");
  }

  start(name: string): void {
    appendFileSync(`${this.folder}/${STARTS_FILE}`, `${name}\n`);
  }

  add(unit: UnitRecord): void {
    appendFileSync(this.units, `${JSON.stringify(unit)}\n`);
  }

  finish(record: RunRecord): void {
    fsyncSync(this.units);
    replaceFile(`${this.folder}/${RUN_FILE}`, JSON.stringify(record), { flush: true });
  }

  close(): void {
    closeSync(this.units);
  }
}
