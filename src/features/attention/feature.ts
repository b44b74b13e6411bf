import type { Feature } from "../../core/definitions.ts";
import { KERYX } from "./settings.ts";

export const attention: Feature = {
  title: "Attention",
  settings: Object.values(KERYX),
};
