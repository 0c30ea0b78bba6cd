/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import { Search } from "lucide-preact";
import { go, route } from "../state/route.ts";

/** Its words go into the address. Enter and ↓ lead to what they find. */
export function SearchBox({ label, onLeave }: { label: string; onLeave(): void }) {
  return (
    <label class="search">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder="Search"
        value={route.value.q ?? ""}
        onInput={(event) => go({ q: event.currentTarget.value }, { replace: true })}
        onKeyDown={(event) => {
          if (event.key !== "Enter" && event.key !== "ArrowDown") return;
          event.preventDefault();
          onLeave();
        }}
      />
      <kbd>/</kbd>
    </label>
  );
}
