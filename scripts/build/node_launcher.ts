/**
 * `dist/main.cjs`, the npm package's `stepwell` command. Node spends a quarter of an everyday command
 * on loading and compiling modules, and Node 20 can cache compiled code only for scripts. So these
 * commands have a build of their own as scripts, and all others start `main.js`.
 */
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { Script } from "node:vm";

/** The bundler fills these in. */
declare const COMMANDS: string[], ENTRY: string;
declare const require: NodeJS.Require, process: NodeJS.Process;

const SCRIPTS = `${import.meta.dirname}/everyday`;
/** It lies in the package, so it is as trustworthy as the code, and goes when that goes. */
const CACHE = `${SCRIPTS}/.cache`;

const loaded = new Map<string, { exports: unknown }>();

if (COMMANDS.includes(process.argv[2]!) && !("Deno" in globalThis)) load(`./${ENTRY}`);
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
  // V8 checks only the length of the code, which a patch may leave as it was.
  const key = [name, statSync(filename).mtimeMs, process.version, process.arch].join("-");
  const cacheFile = `${CACHE}/${key}`;
  const cachedData = ifPossible(() => readFileSync(cacheFile));
  if (!cachedData) {
    return ifPossible(() => compileInto(cacheFile, code, filename)) ??
      new Script(code, { filename });
  }
  const script = new Script(code, { filename, cachedData });
  if (script.cachedDataRejected) ifPossible(() => rmSync(cacheFile));
  return script;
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
  const draft = `${cacheFile}.${process.pid}`;
  try {
    writeFileSync(draft, script.createCachedData(), { flush: true });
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
