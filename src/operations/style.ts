/** How an operation's `render` dresses its text. Colours fall away when output is piped. */
export interface Style {
  bold(text: string): string;
  dim(text: string): string;
  red(text: string): string;
  green(text: string): string;
  yellow(text: string): string;
  cyan(text: string): string;
  /** Aligns rows in columns, measuring wide characters. `shrink` names the one to cut to fit. */
  table(rows: readonly (readonly string[])[], options?: TableOptions): string;
  /** Short labels with their values beside them. No value is cut. */
  facts(rows: readonly (readonly string[])[]): string;
  /** A line for each remark that there is. */
  notes(remarks?: readonly (string | false | undefined)[]): string[];
  /** How wide the terminal is. Without one it is `COLUMNS`, or 80. */
  width(): number;
  /** Cuts or pads text to exactly this width. */
  fit(text: string, width: number): string;
  /** A progress bar. */
  bar(done: number, total: number): string;
  /** Colours the lines of a diff by their first character. */
  diff(text: string): string;
  /** An absolute path as it is best typed from the working folder. */
  path(path: string): string;
}

export interface TableOptions {
  indent?: number;
  /** The columns that hold numbers. */
  alignRight?: readonly number[];
  shrink?: number;
}

export function stateText(state: string, style: Style): string {
  if (state === "done" || state === "ready") return style.green(state);
  if (state === "blocked") return style.red(state);
  return state === "doing" || state === "review" || state === "active"
    ? style.yellow(state)
    : style.dim(state);
}
