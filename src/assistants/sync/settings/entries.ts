import type { Json } from "../../../text/key-path.ts";

/** One item that sync keeps in a file which people also write. */
export interface SettingsEntry {
  /** The first that exists is edited, else the first is created. */
  files: readonly string[];
  /** The path of its list or map. Empty in a file of lines or paragraphs. */
  key: readonly string[];
  value: Json;
  /** Its key, where it lies in a map of patterns to decisions. */
  name?: string;
  /** It lets a program run unasked, so it is added only once the person has approved it. */
  grants?: "allow" | "hook";
  /** Keys that the file must have beside it. */
  frame?: readonly { key: readonly string[]; value: Json }[];
}
