import type { Feature } from "../../core/definitions.ts";
import { WORKER } from "./settings.ts";

export const workers: Feature = {
  title: "Attention",
  settings: Object.values(WORKER),
};
