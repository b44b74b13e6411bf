import { command, type Feature } from "../../core/definitions.ts";

export const doctorCommand = command({
  name: "doctor",
  summary: "Check every area that is in use, and say how to mend each fault",
  purpose: "Check the whole set-up, and say how to mend each fault",
  insteadOf: ["status", "diagnose"],
  details:
    "It sums up `check`, `health`, `inspect` and `keryx doctor`, changes nothing, and runs none of a source's commands. It exits 1 if any check is an error.",
  example: "perseus doctor\nperseus doctor --json",
  params: {},
}).loads(async () => (await import("./commands.ts")).doctor);

export const doctor: Feature = { title: "Set-up", commands: [doctorCommand] };
