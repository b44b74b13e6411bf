import type { Feature } from "../../core/definitions.ts";

export const probes: Feature = { title: "Probes" };
