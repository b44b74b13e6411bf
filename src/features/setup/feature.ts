import type { Feature } from "../../core/definitions.ts";

export const setup: Feature = { title: "Set-up" };
