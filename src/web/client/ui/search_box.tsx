import { Search } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { go, route } from "../state/route.ts";

interface SearchBoxProps {
  label: string;
  /** Until there is something to search, a key that leaves the box is kept waiting. */
  isLoaded: boolean;
  onLeave(): void;
}

/** Its words go into the address. Enter and ↓ lead to what they find. */
export function SearchBox({ label, isLoaded, onLeave }: SearchBoxProps) {
  const [isLeaving, setLeaving] = useState(false);
  useLayoutEffect(() => {
    if (!isLeaving || !isLoaded) return;
    setLeaving(false);
    onLeave();
  }, [isLeaving, isLoaded]);
  return (
    <label class="search">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder="Search"
        value={route.value.q ?? ""}
        onInput={(event) => go({ q: event.currentTarget.value }, { replace: true })}
        onBlur={() => setLeaving(false)}
        onKeyDown={(event) => {
          const leaves = event.key === "Enter" || event.key === "ArrowDown";
          if (leaves) event.preventDefault();
          setLeaving(leaves);
        }}
      />
      <kbd>/</kbd>
    </label>
  );
}
