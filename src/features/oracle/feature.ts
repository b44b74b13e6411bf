import type { Feature } from "../../core/definitions.ts";
import { SUGGESTION_LOG } from "../suggestion-log/settings.ts";
import { ORACLE } from "./settings.ts";

export const oracle: Feature = {
  title: "Suggestions",
  settings: [...Object.values(SUGGESTION_LOG), ...Object.values(ORACLE)],
};
