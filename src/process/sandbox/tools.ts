/**
 * Finds the user's installed tools, which a confined program may read. It shows what a tool needs
 * and no folder above that, since keys and other projects lie there.
 */
import { homedir, tmpdir } from "node:os";
import { basename, dirname, isAbsolute, join } from "pathe";
import { host } from "../../host/mod.ts";
import { isWithin } from "./sandbox.ts";

export const SYSTEM_FOLDERS = [
  ...["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/sys", "/nix", "/gnu/store"],
  ...["/snap", "/run/current-system", "/home/linuxbrew", "/opt/homebrew", "/opt/google"],
];

/** Each names a file or a folder that tools read. */
export const TOOL_VARIABLES = [
  ...["NVM_DIR", "FNM_DIR", "VOLTA_HOME", "PNPM_HOME", "ASDF_DATA_DIR", "MISE_DATA_DIR"],
  ...["PYENV_ROOT", "VIRTUAL_ENV", "CONDA_PREFIX", "RBENV_ROOT", "GEM_HOME", "RUSTUP_HOME"],
  ...["GOROOT", "JAVA_HOME", "DOTNET_ROOT", "ANDROID_HOME", "PLAYWRIGHT_BROWSERS_PATH"],
  ...["SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "PIP_CERT"],
  ...["CURL_CA_BUNDLE", "GIT_SSL_CAINFO", "DENO_CERT"],
];

const IN_HOME = [
  ...[".nvm", ".volta", ".asdf", ".tool-versions", ".pyenv", ".rbenv", ".rustup", ".sdkman"],
  ...[".bun/install/global", ".cache/ms-playwright", ".config/git/ignore"],
  ...["fnm", "mise", "pipx/venvs", "pnpm", "uv/python", "uv/tools"].map((name) =>
    `.local/share/${name}`
  ),
];

/** What the programs in a `bin` look for beside it. */
const BESIDE_BIN = ["lib", "lib64", "libexec", "include", "conf", "pkg", "pyvenv.cfg"];

export function installedTools(): string[] {
  const folders = searchPath().filter((folder) => !isOfSystem(folder));
  const linked = folders.flatMap((folder) =>
    attempt(() => host.readFolder(folder))?.filter(({ kind }) => kind === "link")
      .flatMap(({ name }) => attempt(() => host.realPath(join(folder, name))) ?? []) ?? []
  );
  const paths = [
    ...IN_HOME.map((path) => join(homedir(), path)),
    ...TOOL_VARIABLES.flatMap((name) => host.env(name) ?? []),
    ...folders.flatMap(withNeighbours),
    ...[...linked, host.execPath()].flatMap(installationOf),
  ];
  return [...new Set(paths)].filter((path) =>
    isAbsolute(path) && ![homedir(), tmpdir()].some((wide) => isWithin(wide, path))
  );
}

/** What must be readable for the program in this file to run. */
export function installationOf(file: string): string[] {
  const packages = /^.*?\/node_modules(?=\/)/.exec(file)?.[0];
  if (packages) return [packages];
  return basename(dirname(file)) === "bin" ? withNeighbours(dirname(file)) : [file];
}

/** The folders of the PATH, without those that depend on where a command starts. */
export function searchPath(): string[] {
  return host.env("PATH")?.split(":").filter((folder) => isAbsolute(folder)) ?? [];
}

/** Gives nothing for a path that is missing, or closed to this user. */
export function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function withNeighbours(folder: string): string[] {
  const names = basename(folder) === "bin" ? BESIDE_BIN : [];
  return [folder, ...names.map((name) => join(dirname(folder), name))];
}

/** Links in `/usr/local/bin` often lead elsewhere, so that one is looked into. */
function isOfSystem(folder: string): boolean {
  return /^(?:\/usr)?\/s?bin\/?$/.test(folder);
}
