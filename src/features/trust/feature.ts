import type { Feature } from "../../core/definitions.ts";

export const trust: Feature = { title: "Set-up" };
