import { ChevronDown, Pencil, Plus, Trash2, Waypoints } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import type { View } from "../../../plan/lists/views.ts";
import { useQuery } from "../state/query.ts";
import { go, route } from "../state/route.ts";
import { write, writeTogether } from "../state/writes.ts";
import { FormDialog, InputField, showDialog } from "../ui/dialog.tsx";
import { MenuButton } from "../ui/menu.tsx";

/** For each view that this tab has named, its name before that; none for one that it has made. */
const formerNames = new Map<string, string | undefined>();

export function ViewSwitch() {
  const { data } = useQuery("view list", {});
  const views = data?.views ?? [];
  const current = views.find(({ name }) => name === route.value.view);
  // After an Undo, the address names a view that is gone.
  useLayoutEffect(() => {
    if (!data || current) return;
    // The walk visits what it adds, and a name that comes round again ends it.
    const names = new Set([route.peek().view]);
    for (const name of names) if (name && formerNames.has(name)) names.add(formerNames.get(name));
    const left = [...names].filter((name) => !name || views.some((view) => view.name === name));
    if (left.length > 0) go({ view: left[0] }, { replace: true });
  }, [data]);
  const entries = () => [
    { label: "Whole plan", isChosen: !route.value.view, run: () => go({ view: undefined }) },
    ...views.map((view) => ({
      label: `${view.name} (${view.nodes.length})`,
      isChosen: view === current,
      run: () => go({ view: view.name }),
    })),
    "",
    { label: "New view…", icon: <Plus />, run: () => showDialog(<ViewForm />) },
    ...current
      ? [
        {
          label: "Edit this view…",
          icon: <Pencil />,
          run: () => showDialog(<ViewForm view={current} />),
        },
        { label: "Delete this view…", icon: <Trash2 />, run: () => confirmDeletion(current) },
      ]
      : [],
  ];
  return (
    <MenuButton
      entries={entries}
    >
      <Waypoints />
      <span class="clip">{route.value.view ?? "Whole plan"}</span>
      <ChevronDown />
    </MenuButton>
  );
}

function ViewForm({ view }: { view?: View }) {
  const save = async ({ name = "", description }: Record<string, string>) => {
    await writeTogether(async (apply) => {
      if (view && name !== view.name) await apply("view rename", { name: view.name, to: name });
      return apply(view ? "view update" : "view add", { name, description });
    }, { message: `Saved the view ${name}` });
    if (name.trim() !== view?.name) formerNames.set(name.trim(), view?.name);
    go({ view: name.trim() });
  };
  return (
    <FormDialog
      title={view ? "Edit view" : "New view"}
      action={view ? "Save" : "Create"}
      onSubmit={save}
    >
      <InputField label="Name" name="name" defaultValue={view?.name} required />
      <InputField label="Description" name="description" defaultValue={view?.description} />
    </FormDialog>
  );
}

function confirmDeletion({ name }: View): void {
  const remove = async () => {
    await write("view delete", { name });
    go({ view: undefined }, { replace: true });
  };
  showDialog(
    <FormDialog title={`Delete the view ${name}?`} action="Delete" isDestructive onSubmit={remove}>
      <p class="muted">Its items and their links stay in the plan.</p>
    </FormDialog>,
  );
}
