/** The variables of a confined program: a known list, and its own places for caches. */
import { homedir } from "node:os";
import process from "node:process";
import { host } from "../../host/mod.ts";
import { fitsPattern, type Sandbox } from "./sandbox.ts";
import { TOOL_VARIABLES } from "./tools.ts";

/** Where packages come from, if not from the usual registries. */
export const REGISTRY_VARIABLES = [
  "npm_config_registry",
  "NPM_CONFIG_REGISTRY",
  "COREPACK_NPM_REGISTRY",
  "PIP_INDEX_URL",
  "UV_DEFAULT_INDEX",
  "GOPROXY",
];

const USUAL = [
  ...["PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "LANGUAGE", "LC_*", "TZ", "TERM"],
  ...["CI", "NO_COLOR", "FORCE_COLOR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"],
  ...["GIT_AUTHOR_*", "GIT_COMMITTER_*", "NODE_ENV", "NODE_PATH", "PYTHONPATH", "GOFLAGS"],
  ...["PYENV_VERSION", "RBENV_VERSION", "RUSTUP_TOOLCHAIN", "CC", "CXX", "PKG_CONFIG_PATH"],
  ...TOOL_VARIABLES,
  ...REGISTRY_VARIABLES,
];

/** Each tool's cache, below the sandbox's. A poisoned package must not reach the user's own. */
const CACHES = {
  XDG_CACHE_HOME: ".",
  npm_config_cache: "npm",
  YARN_GLOBAL_FOLDER: "yarn-berry",
  BUN_INSTALL_CACHE_DIR: "bun",
  DENO_DIR: "deno",
  PIP_CACHE_DIR: "pip",
  GOPATH: "go",
  GOCACHE: "go-build",
  CARGO_HOME: "cargo",
  GRADLE_USER_HOME: "gradle",
  NUGET_PACKAGES: "nuget",
};

const URL_WITH_LOGIN = /:\/\/[^/\s]*@/;

export function usualEnvironment({ top, cache }: Sandbox): Record<string, string> {
  const usual = Object.entries(variablesNamed(USUAL))
    .filter(([, value]) => !URL_WITH_LOGIN.test(value));
  const caches = Object.entries(CACHES).map(([name, folder]) => [name, `${cache}/${folder}`]);
  return {
    // It would look for its browsers in the sandbox's cache.
    ...process.platform === "linux" &&
      { PLAYWRIGHT_BROWSERS_PATH: `${homedir()}/.cache/ms-playwright` },
    // Otherwise pnpm puts its store among the files. npm warns of this setting.
    ...host.stat(`${top}/pnpm-lock.yaml`) && { npm_config_store_dir: `${cache}/pnpm` },
    MAVEN_OPTS: `-Dmaven.repo.local=${cache}/maven`,
    ...Object.fromEntries([...usual, ...caches]),
  };
}

/** The variables of this process that fit one of the patterns. */
export function variablesNamed(patterns: readonly string[]): Record<string, string> {
  const entries = Object.entries(process.env)
    .filter(([name]) => patterns.some((pattern) => fitsPattern(name, pattern)));
  return Object.fromEntries(entries) as Record<string, string>;
}

/** Sends a program through the proxy, except to the servers that it has started itself. */
export function proxyEnvironment(port: number): Record<string, string> {
  const url = `http://127.0.0.1:${port}`;
  const own = "localhost,127.0.0.1,::1";
  return {
    HTTP_PROXY: url,
    HTTPS_PROXY: url,
    NO_PROXY: own,
    http_proxy: url,
    https_proxy: url,
    no_proxy: own,
    YARN_HTTPS_PROXY: url,
    NODE_USE_ENV_PROXY: "1",
  };
}
