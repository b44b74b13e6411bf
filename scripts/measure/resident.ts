import { readFileSync } from "node:fs";

/** A running process's resident memory in MiB, or 0 once it has ended. Only Linux tells the peak; elsewhere it is the present. */
export function residentMb(pid: number, when: "now" | "peak"): number {
  if (process.platform !== "linux")
    return Number(`${Bun.spawnSync(["ps", "-o", "rss=", "-p", `${pid}`]).stdout}`) / 1024;
  try {
    const field = when === "peak" ? /VmHWM:\s*(\d+)/ : /VmRSS:\s*(\d+)/;
    return Number(field.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}
