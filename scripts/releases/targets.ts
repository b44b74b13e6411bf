export interface Target {
  name: string;
  /** Bun's name for the platform, which also names its runtime's package. */
  bun: string;
  /** The file's format and processor, as `formatOf` gives them. */
  format: string;
}

export const TARGETS: Target[] = [
  { name: "linux-x64", bun: "bun-linux-x64", format: "ELF x64 glibc" },
  { name: "linux-arm64", bun: "bun-linux-aarch64", format: "ELF arm64 glibc" },
  { name: "linux-x64-musl", bun: "bun-linux-x64-musl", format: "ELF x64 musl" },
  { name: "linux-arm64-musl", bun: "bun-linux-aarch64-musl", format: "ELF arm64 musl" },
  { name: "darwin-x64", bun: "bun-darwin-x64", format: "Mach-O x64" },
  { name: "darwin-arm64", bun: "bun-darwin-aarch64", format: "Mach-O arm64" },
  { name: "windows-x64", bun: "bun-windows-x64", format: "PE x64" },
];

export const isWindows = (target: Target): boolean => target.name.startsWith("windows");
export const archiveName = (target: Target): string => `perseus-${target.name}.${isWindows(target) ? "zip" : "tar.gz"}`;

const ELF_MACHINES: Record<number, string> = { 62: "x64", 183: "arm64" };
const MACH_O_MACHINES: Record<number, string> = { 16777223: "x64", 16777228: "arm64" };
const PE_MACHINES: Record<number, string> = { 34404: "x64", 43620: "arm64" };
const PT_INTERP = 3;

function elfLoader(file: Buffer): string {
  const table = Number(file.readBigUInt64LE(32));
  for (let index = 0; index < file.readUInt16LE(56); index++) {
    const header = table + index * file.readUInt16LE(54);
    if (file.readUInt32LE(header) !== PT_INTERP) continue;
    const start = Number(file.readBigUInt64LE(header + 8));
    return file.toString("latin1", start, file.indexOf(0, start));
  }
  return "";
}

/** What an executable's own header says it is. */
export function formatOf(file: Buffer): string {
  const magic = file.toString("latin1", 0, 4);
  if (magic === "\x7fELF") {
    return `ELF ${ELF_MACHINES[file.readUInt16LE(18)]} ${elfLoader(file).includes("ld-musl") ? "musl" : "glibc"}`;
  }
  if (magic === "\xcf\xfa\xed\xfe") return `Mach-O ${MACH_O_MACHINES[file.readUInt32LE(4)]}`;
  if (magic.startsWith("MZ")) return `PE ${PE_MACHINES[file.readUInt16LE(file.readUInt32LE(60) + 4)]}`;
  return "not an executable";
}
