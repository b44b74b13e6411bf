import type { FFIFunction, Library } from "bun:ffi";

/** From the C library of macOS or Linux, where musl answers to glibc's name too. Throws if one is missing. */
export function cFunctions<T extends Record<string, FFIFunction>>(wanted: T): Library<T>["symbols"] {
  const library = process.platform === "darwin" ? "/usr/lib/libSystem.B.dylib" : "libc.so.6";
  return (require("bun:ffi") as typeof import("bun:ffi")).dlopen(library, wanted).symbols;
}
