import type { Feature } from "../../core/definitions.ts";

export const files: Feature = { title: "Files" };
