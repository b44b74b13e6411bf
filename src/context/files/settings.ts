import { integerSetting, listSetting } from "../../core/settings.ts";

const KIBIBYTE = 1024;
const MEBIBYTE = 1024 * KIBIBYTE;
const BYTES = { min: 1, max: 256 * MEBIBYTE };

export const FILES = {
  maxReadBytes: integerSetting(
    "render.max_read_bytes",
    512 * KIBIBYTE,
    "Size at which a `@read` is cut, with a warning.",
    BYTES,
  ),
  maxIncludeBytes: integerSetting(
    "render.max_include_bytes",
    512 * KIBIBYTE,
    "Size at which an `@include` is cut, with a warning.",
    BYTES,
  ),
  maxSafeBytes: integerSetting(
    "render.max_safe_read_bytes",
    50 * MEBIBYTE,
    "Size above which a file is refused.",
    BYTES,
  ),
  includeWarnBytes: integerSetting(
    "render.max_include_warn_bytes",
    null,
    "Size above which an `@include` stays whole but adds a warning.",
  ),
  hostLoadedPaths: listSetting(
    "render.host_loaded_paths",
    [],
    "Files that the assistant loads by itself. An `@include` of one gives a pointer.",
  ),
};
