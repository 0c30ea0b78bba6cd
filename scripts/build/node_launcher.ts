/**
 * `dist/main.cjs`, the npm package's `stepwell` command. Node spends a quarter of an everyday command
 * on loading and compiling modules, and Node 20 can cache compiled code only for scripts. So these
 * commands have a build of their own as scripts, and all others start `main.js`.
 */
import { Buffer } from "node:buffer";
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";

/** The bundler fills these in. */
declare const COMMANDS: string[], ENTRY: string;
declare const require: NodeJS.Require, process: NodeJS.Process;

const SCRIPTS = `${import.meta.dirname}/everyday`;
/** It lies in the package, so it is as trustworthy as the code, and goes when that goes. */
const CACHE = `${SCRIPTS}/.cache`;
const CHECKSUM_BYTES = 4;

const loaded = new Map<string, { exports: unknown }>();

// Node before 20.16 lacks calls that the scripts and their cache need.
const runsScripts = !("Deno" in globalThis) && "getBuiltinModule" in process;
if (runsScripts && COMMANDS.includes(process.argv[2]!)) load(`./${ENTRY}`);
else import("./main.js");

function load(specifier: string): unknown {
  if (!specifier.startsWith("./")) return require(specifier);
  const name = specifier.slice(2);
  let module = loaded.get(name);
  if (!module) {
    loaded.set(name, module = { exports: {} });
    compile(name).runInThisContext()(module.exports, load, module, `${SCRIPTS}/${name}`);
  }
  return module.exports;
}

function compile(name: string): Script {
  const filename = `${SCRIPTS}/${name}`;
  const code = `(function(exports,require,module,__filename){${readFileSync(filename, "utf8")}\n})`;
  const cacheFile = `${CACHE}/${name}-${process.version}-${process.arch}`;
  const cachedData = ifPossible(() => readCache(cacheFile, code));
  const cached = cachedData && new Script(code, { filename, cachedData });
  if (cached && !cached.cachedDataRejected) return cached;
  return ifPossible(() => compileInto(cacheFile, code, filename)) ?? new Script(code, { filename });
}

/** The compiled code, unless it is damaged or was made from other code. */
function readCache(cacheFile: string, code: string): Buffer | undefined {
  const bytes = readFileSync(cacheFile);
  const data = bytes.subarray(0, -CHECKSUM_BYTES);
  return bytes.readUInt32LE(data.length) === checksum(code, data) ? data : undefined;
}

/** V8 checks only the lengths of the two, and crashes on data that is damaged within. */
function checksum(code: string, data: Buffer): number {
  return crc32(data, crc32(code));
}

function compileInto(cacheFile: string, code: string, filename: string): Script {
  mkdirSync(CACHE, { recursive: true });
  // In a folder that cannot be written, this fails before any time is spent.
  writeFileSync(`${CACHE}/.gitignore`, "*\n");
  // V8 compiles a function when it is first called, and the cache is to serve every command.
  const { setFlagsFromString }: typeof import("node:v8") = require("node:v8");
  setFlagsFromString("--no-lazy");
  const script = new Script(code, { filename });
  setFlagsFromString("--lazy");
  const data = script.createCachedData();
  const bytes = Buffer.concat([data], data.length + CHECKSUM_BYTES);
  bytes.writeUInt32LE(checksum(code, data), data.length);
  const draft = `${cacheFile}.${process.pid}`;
  try {
    writeFileSync(draft, bytes);
    rmSync(cacheFile, { force: true, recursive: true });
    renameSync(draft, cacheFile);
  } finally {
    rmSync(draft, { force: true });
  }
  return script;
}

/** A command works without the cache, so no failure of the cache may stop it. */
function ifPossible<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
