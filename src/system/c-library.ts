import { readFileSync } from "node:fs";

/** The C library to open with `bun:ffi`. On Linux it is the one already loaded, whether glibc or musl. */
export function cLibraryPath(): string {
  if (process.platform === "darwin") return "/usr/lib/libSystem.B.dylib";
  const loaded = /\/\S*\/(?:libc\.so|libc-[\d.]+so|ld-musl-)\S*/.exec(readFileSync("/proc/self/maps", "utf8"));
  return loaded?.[0] ?? "libc.so.6";
}
