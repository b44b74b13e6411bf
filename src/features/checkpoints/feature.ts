import type { Feature } from "../../core/definitions.ts";

export const checkpoints: Feature = { title: "Memory" };
