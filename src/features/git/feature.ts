import type { Feature } from "../../core/definitions.ts";

export const git: Feature = { title: "Git" };
