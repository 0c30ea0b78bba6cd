/** The commands of the page that is open. The palette and the keyboard have them beside their own. */
import type { LucideIcon } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";

export interface Command {
  label: string;
  icon: LucideIcon;
  /** As shown: keys to press one after the other, or the modifier and a key. */
  keys?: string;
  run(): unknown;
}

const sources = new Set<{ current: readonly Command[] }>();

export function pageCommands(): Command[] {
  return [...sources].flatMap(({ current }) => current);
}

export function useCommands(commands: readonly Command[]): void {
  const source = useRef(commands);
  source.current = commands;
  useLayoutEffect(() => {
    sources.add(source);
    return () => void sources.delete(source);
  }, []);
}
