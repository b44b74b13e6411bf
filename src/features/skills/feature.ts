import type { Feature } from "../../core/definitions.ts";
import { SKILLS } from "./settings.ts";

export const skills: Feature = { title: "Skills", settings: Object.values(SKILLS) };
