import type { Feature } from "../../core/definitions.ts";

export const project: Feature = { title: "Project" };
