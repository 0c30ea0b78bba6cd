import { computed } from "@preact/signals";
import { fold } from "../../../plan/format/vocabulary.ts";
import { tags } from "./data.ts";
import { route } from "./route.ts";

const inAddress = computed(() => route.value.tags ?? "");
/** What the address calls each tag that this tab has renamed. */
const formerNames = new Map<string, string>();

/** A renamed tag is followed, and one that is gone filters nothing. */
export const chosenTags = computed(() =>
  inAddress.value.split(",").flatMap((wanted) => {
    const isWanted = (name: string) => fold(name) === fold(wanted);
    const tag = tags.value.find(({ name }) => isWanted(name)) ??
      tags.value.find(({ name }) => isWanted(firstNameOf(name)));
    return tag?.name ?? [];
  })
);

/** To be called before the renaming. The address keeps the old name, which Undo brings back. */
export function followTag(name: string, to: string): void {
  formerNames.set(to, firstNameOf(name));
}

export function firstNameOf(name: string): string {
  return formerNames.get(name) ?? name;
}
