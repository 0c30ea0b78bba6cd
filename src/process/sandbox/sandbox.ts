/**
 * What a confined program may reach. All else is closed to it, but for the system's own folders
 * and the installed tools. It is plain data, and every path is absolute.
 */
export interface Sandbox {
  /** The folder that it works in, and may write. What it does to the `.git` there is dropped. */
  top: string;
  /** Further paths that it may write. */
  write: readonly string[];
  /** What it may only read, even within a folder that it may write. */
  read: readonly string[];
  /** Each `path` shows a folder from elsewhere, which it may write. */
  standIns: readonly { path: string; folder: string }[];
  /** Files that it finds, by path, in place of the real ones. */
  files: Readonly<Record<string, string>>;
  /** Shell scripts by name, which come last on its PATH. */
  programs: Readonly<Record<string, string>>;
  /** Where package managers keep what they fetch. No unconfined program uses this folder. */
  cache: string;
  /** Hosts, such as `*.example.com` or `localhost:5432`. Without a port, 80 and 443 are open. */
  network: readonly string[];
  /** The variables that it gets beside the usual ones, such as `CI` or `ANTHROPIC_*`. */
  env: readonly string[];
  /** Whether it may ask the system's keychain, where macOS keeps a client's login. */
  usesKeychain?: boolean;
  /** Hears of each host that it was refused, as `network` would have to name it. */
  onRefusal?(host: string): void;
}

/** A sandbox that is yet to get its folder. */
export type Confinement = Omit<Sandbox, "top">;

export type Additions = Partial<Omit<Confinement, "cache">>;

export function bareSandbox(top: string, cache: string): Sandbox {
  const nothing = { write: [], read: [], standIns: [], network: [], env: [] };
  return { top, cache, ...nothing, files: {}, programs: {} };
}

/** A sandbox that also allows `more`. */
export function widened<T extends Confinement>(sandbox: T, more: Additions): T {
  return {
    ...sandbox,
    ...more,
    write: [...sandbox.write, ...more.write ?? []],
    read: [...sandbox.read, ...more.read ?? []],
    standIns: [...sandbox.standIns, ...more.standIns ?? []],
    files: { ...sandbox.files, ...more.files },
    programs: { ...sandbox.programs, ...more.programs },
    network: [...sandbox.network, ...more.network ?? []],
    env: [...sandbox.env, ...more.env ?? []],
  };
}

/** In a pattern, `*` stands for any text. */
export function fitsPattern(text: string, pattern: string): boolean {
  if (!pattern.includes("*")) return text === pattern;
  const source = pattern.replace(/\*+|\W/g, (sign) => sign[0] === "*" ? ".*" : `\\${sign}`);
  return new RegExp(`^${source}$`).test(text);
}

export function isWithin(path: string, folder: string): boolean {
  return `${path}/`.startsWith(folder.replace(/\/?$/, "/"));
}
