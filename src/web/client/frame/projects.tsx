/** The user's list of projects. The page never names a folder, so new ones come from the terminal. */
import { ListPlus, Pencil, Trash2 } from "lucide-preact";
import type { Project } from "../../protocol.ts";
import { call } from "../state/api.ts";
import { project as current, projects } from "../state/data.ts";
import { refresh } from "../state/live.ts";
import { notify } from "../state/notices.ts";
import { placeOf, visit } from "../state/route.ts";
import { offerUndo } from "../state/undo.ts";
import { Dialog, FormDialog, InputField, SelectField, showDialog } from "../ui/dialog.tsx";
import { withName } from "../ui/format.ts";
import { showMenu } from "../ui/menu.tsx";

const ADDING_COMMANDS = "stepwell init\nstepwell projects add";
const STATUSES = ["active", "completed", "archived"].map(withName);

export function addProject(): void {
  showDialog(
    <Dialog title="Add a project">
      <div class="dialog-body">
        <p>A project is a folder with a plan. Run this in it, and it appears here at once:</p>
        <pre>{ADDING_COMMANDS}</pre>
        <p class="muted">For safety, this page can reach only the folders that you have added.</p>
      </div>
    </Dialog>,
  );
}

export function showProjectMenu(anchor: HTMLElement, project: Project): void {
  const edit = () => showDialog(<ProjectForm project={project} />);
  showMenu(
    anchor,
    project.isListed
      ? [
        { label: "Edit…", icon: <Pencil />, run: edit },
        { label: "Remove from the list…", icon: <Trash2 />, run: () => confirmUnlisting(project) },
      ]
      : [{ label: "Keep on the list…", icon: <ListPlus />, run: edit }],
  );
}

function ProjectForm({ project }: { project: Project }) {
  const { id, name, description = "", status, startDate = "", targetDate = "", isListed } = project;
  const save = async (values: Record<string, string>) => {
    await (isListed
      ? call("projects update", { project: name, ...values }, { project: id })
      : call("projects add", values, { project: id }));
    refresh();
    const saved = { project: values.name! };
    offerUndo({
      project: id,
      message: `Saved ${values.name}`,
      takeBack: () =>
        isListed
          ? call(
            "projects update",
            { ...saved, name, description, status, startDate, targetDate },
            { project: id },
          )
          : call("projects remove", saved, { project: id }),
    });
  };
  return (
    <FormDialog
      title={isListed ? "Edit project" : "Keep on the list"}
      action="Save"
      onSubmit={save}
    >
      <InputField label="Name" name="name" defaultValue={name} required />
      <InputField label="Description" name="description" defaultValue={description} />
      <div class="field-row">
        <SelectField label="Status" name="status" options={STATUSES} initial={status} />
        <InputField label="Start" name="startDate" type="date" defaultValue={startDate} />
        <InputField label="Target" name="targetDate" type="date" defaultValue={targetDate} />
      </div>
    </FormDialog>
  );
}

function confirmUnlisting({ id, name }: Project): void {
  const unlist = async () => {
    await call("projects remove", { project: name }, { project: id });
    if (current.value?.id === id && projects.value[0]?.id !== id) {
      visit(placeOf("board", projects.value[0]!.id));
    }
    refresh();
    notify({ message: `Took ${name} off the list` });
  };
  showDialog(
    <FormDialog
      title={`Take ${name} off the list?`}
      action="Remove"
      isDestructive
      onSubmit={unlist}
    >
      <p>
        Its files stay as they are. <code>stepwell projects add</code> in its folder brings it back.
      </p>
    </FormDialog>,
  );
}
