import type { Context } from "../../core/context.ts";
import { Project } from "../../services/transcripts/project.ts";
import type { Mention } from "./records.ts";

/** Tells whether `assistant.exclude_projects` has come to name this project, or the folder in which something was said. */
export function exclusionTest(ctx: Context): (mention: Mention) => boolean {
  let project: Project | undefined;
  const known = new Map<string, boolean>();
  const isExcluded = (folder: string, time: number): boolean =>
    known.getOrInsertComputed(folder, () => {
      project ??= new Project(ctx);
      return project.excludes(project.place(folder, time), time);
    });
  return ({ folder = ctx.workspace, time }) => isExcluded(ctx.workspace, ctx.now()) || isExcluded(folder, time);
}
