const PLACE = / \((.*-[0-9a-f]{4})\)$/;

/** The parts of an assignee such as "Ada (shed-3f2a)". One that was given by name has no place. */
export function splitAssignee(assignee: string): { name: string; place?: string } {
  return { name: assignee.replace(PLACE, ""), place: PLACE.exec(assignee)?.[1] };
}
