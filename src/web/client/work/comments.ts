/** A reviewer's comments on lines. The browser keeps them until they are sent. */
import { type Signal, signal } from "@preact/signals";
import { cut } from "../../../base/words.ts";
import { keepText, keptText } from "../state/kept.ts";
import type { FileChange, Row } from "./patches.ts";

/** It has the line's text, so that a comment is not shown on another line once the work changes. */
export interface Place {
  path: string;
  line: number;
  isRemoved: boolean;
  code: string;
}

export interface Comment extends Place {
  text: string;
}

const QUOTED_CHARACTERS = 200;

const byWork = new Map<string, Signal<Comment[]>>();

export function commentsOn({ project, id }: { project: string; id: string }): Signal<Comment[]> {
  const key = `${project}/comments/${id}`;
  if (!byWork.has(key)) {
    const comments = signal(keptText<Comment[]>(key) ?? []);
    comments.subscribe((all) => keepText(key, all.length > 0 ? all : undefined));
    byWork.set(key, comments);
  }
  return byWork.get(key)!;
}

export function placeOf(
  { path, formerPath }: FileChange,
  { sign, before, after, text }: Row,
): Place {
  const isRemoved = sign === "-";
  const code = cut(text.trim(), QUOTED_CHARACTERS);
  return { path: isRemoved && formerPath || path, line: (after ?? before)!, isRemoved, code };
}

export function keyOfPlace({ path, line, isRemoved, code }: Place): string {
  return JSON.stringify([path, line, isRemoved, code]);
}

export function placeText({ path, line, isRemoved }: Place): string {
  return `${path}:${line}${isRemoved ? " (a removed line)" : ""}`;
}

/** What the next agent reads. */
export function reviewText(reason: string, comments: readonly Comment[]): string {
  const remarks = comments.map((comment) =>
    `${placeText(comment)}\n> ${comment.code}\n${comment.text.trim()}`
  );
  return [reason.trim(), ...remarks].filter(Boolean).join("\n\n");
}
