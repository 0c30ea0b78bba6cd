/** What package managers read and write, and how a folder gets its packages without a `setup`. */
import { Buffer } from "node:buffer";
import { basename, join } from "pathe";
import { host } from "../host/mod.ts";
import { findProgram } from "../process/launch.ts";
import { parentOf } from "./files.ts";

interface Ecosystem {
  /** The files that decide what is installed. */
  manifests: RegExp;
  /** Where that goes, beside a manifest. */
  folders: readonly string[];
  /** The usual command for each lock file. */
  installs: Record<string, string>;
}

const ECOSYSTEMS: readonly Ecosystem[] = [{
  manifests:
    /(?:^|\/)(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-(?:lock|workspace)\.yaml|bun\.lockb?|deno\.(?:jsonc?|lock)|\.npmrc|\.yarnrc(?:\.yml)?|patches\/[^/]+\.patch|[^/]+\.prisma)$/,
  folders: ["node_modules"],
  installs: {
    "pnpm-lock.yaml": "pnpm install --frozen-lockfile",
    "yarn.lock": "yarn install --frozen-lockfile",
    "bun.lock": "bun install --frozen-lockfile",
    "bun.lockb": "bun install --frozen-lockfile",
    "package-lock.json": "npm ci --no-audit --no-fund",
    "npm-shrinkwrap.json": "npm ci --no-audit --no-fund",
  },
}, {
  manifests:
    /(?:^|\/)(?:pyproject\.toml|setup\.(?:py|cfg)|(?:uv|poetry|pdm)\.lock|Pipfile(?:\.lock)?|[^/]*requirements[^/]*(?:\/[^/]+)?\.txt)$/,
  folders: [".venv", "venv"],
  installs: {
    "uv.lock": "uv sync --frozen",
    "poetry.lock": "poetry install --no-interaction",
    "pdm.lock": "pdm sync",
    "Pipfile.lock": "pipenv sync --dev",
  },
}, {
  manifests: /(?:^|\/)composer\.(?:json|lock)$/,
  folders: ["vendor"],
  installs: { "composer.lock": "composer install --no-interaction" },
}, {
  manifests: /(?:^|\/)(?:Gemfile(?:\.lock)?|[^/]+\.gemspec)$/,
  folders: ["vendor/bundle", ".bundle"],
  installs: {},
}, {
  // These tools fetch what they need by themselves, into a cache of their own.
  manifests:
    /(?:^|\/)(?:go\.(?:mod|sum|work)|Cargo\.(?:toml|lock)|pom\.xml|[^/]+\.gradle(?:\.kts)?|\.tool-versions|\.nvmrc|\.(?:node|python)-version)$/,
  folders: [],
  installs: {},
}];

/** A path in, or of, something that an install makes from the manifests alone. */
export const IN_PACKAGES =
  /(?:^|\/)(?:node_modules|\.?venv|vendor|\.bundle|\.yarn|\.pnp\.[^/]+|\.husky\/_|[^/]+\.egg-info|package-lock\.json|(?:yarn|uv|poetry|deno|bun|Gemfile|Cargo)\.lock|pnpm-lock\.yaml)(?:\/|$)/;

/** Where Yarn and pnpm note the origin of each package. */
const ORIGIN_FILES = [".yarn-integrity", ".yarn-state.yml", ".pnpm/lock.yaml"];

interface Installation {
  /** Folders of the user's to copy, from the top. */
  copies: string[];
  commands: { command: string; folder: string }[];
  notes: string[];
}

export function manifestsAmong(paths: Iterable<string>): string[] {
  // Most files are source, and this spares them the long patterns.
  const isSource = (path: string) => /\.(?:[cm]?[jt]sx?|go|rs|java|rb|php|md)$/.test(path);
  return [...paths].filter((path) =>
    !isSource(path) && ECOSYSTEMS.some(({ manifests }) => manifests.test(path))
  ).sort();
}

/** Whether these folders of packages hold a copy of a local folder, as after `pip install .`. */
export function holdsSource(top: string, folders: readonly string[]): boolean {
  const records = folders.flatMap((folder) => [
    ...ORIGIN_FILES.map((name) => `${folder}/${name}`),
    ...packagesIn(top, folder).filter((path) => path.endsWith(".dist-info"))
      .map((path) => `${path}/direct_url.json`),
  ]);
  return records.map((path) => String(bytesOf(`${top}/${path}`)))
    .some((text) => /\bfile:/.test(text) && !/"editable":\s*true/.test(text));
}

/** The folders of installed packages below `top`, for a tree with these manifests. */
export function packageFolders(
  top: string,
  { manifests, prefix }: { manifests: readonly string[]; prefix: string },
  ecosystems = ECOSYSTEMS,
): string[] {
  const places = new Set([...upFrom(prefix), ...manifests.map(parentOf)]);
  return [...places]
    .flatMap((place) =>
      ecosystems.flatMap(({ folders }) => folders.map((name) => join(place, name)))
    )
    .filter((path) => host.stat(join(top, path))?.kind === "folder");
}

/** Changes when the user installs or removes a package, but not when a tool fills its cache. */
export function installedState(top: string, folder: string): string[] {
  const names = packagesIn(top, folder).filter((path) => !/\/(?:\.[^/]*|__pycache__)$/.test(path));
  const records = [".package-lock.json", ".modules.yaml", ...ORIGIN_FILES];
  return names.sort().concat(records.map((name) => stampOf(`${top}/${folder}/${name}`)));
}

/** The user's packages are copied if they were installed for the same manifests. */
export function planInstallation(
  tree: { manifests: readonly string[]; prefix: string },
  { from, to }: { from: string; to: string },
): Installation {
  const plan: Installation = { copies: [], commands: [], notes: [] };
  for (const ecosystem of ECOSYSTEMS) {
    const manifests = tree.manifests.filter((path) => ecosystem.manifests.test(path));
    const folders = packageFolders(from, tree, [ecosystem]);
    const differing = manifests.find((path) =>
      !bytesOf(`${from}/${path}`).equals(bytesOf(`${to}/${path}`))
    );
    const doubt = differing
      ? `your ${differing} differs`
      : holdsSource(from, folders) && "it holds a copy of a local folder's source";
    // A lock file elsewhere, as in an example or a fixture, is none that the user installs.
    const places = new Set([...upFrom(tree.prefix), ...folders.map(parentOf)]);
    const commands = [...places].flatMap((folder) => {
      const [, command] = Object.entries(ecosystem.installs).find(([lock, command]) =>
        manifests.includes(join(folder, lock)) && findProgram(command.split(" ")[0]!, to)
      ) ?? [];
      return command ? { command, folder } : [];
    });
    if (commands.length > 0 && (doubt || folders.length === 0)) {
      plan.commands.push(...commands);
      continue;
    }
    plan.copies.push(...folders);
    if (doubt && folders[0]) {
      plan.notes.push(
        `${folders[0]} was copied from your folder though ${doubt}; ` +
          "name an install command as `setup` in .stepwell/work.yaml",
      );
    }
  }
  return plan;
}

function packagesIn(top: string, folder: string): string[] {
  const within = (path: string) =>
    host.readFolder(`${top}/${path}`).map(({ name }) => `${path}/${name}`);
  if (!basename(folder).endsWith("venv")) return within(folder);
  return [`${folder}/Lib`, ...within(`${folder}/lib`)]
    .flatMap((library) => within(`${library}/site-packages`));
}

function upFrom(folder: string): string[] {
  return folder ? [...upFrom(parentOf(folder)), folder] : [""];
}

function stampOf(path: string): string {
  return String(host.stat(path)?.modifiedMs);
}

function bytesOf(path: string): Buffer {
  return Buffer.from(host.stat(path)?.kind === "file" ? host.readFile(path) : []);
}
