import { everyMinutes, type Job, type JobKey, jobName } from "./job.ts";

function unitText(text: string): string {
  return text.replaceAll("%", "%%");
}

function unitWord(text: string): string {
  return /^[\w@+=:,./-]+$/.test(text) ? text : `"${unitText(text).replace(/["\\]/g, "\\$&")}"`;
}

export function systemdService(job: Job): string {
  // systemd refuses a program whose path holds a quote or a backslash, but not such an argument.
  const argv = /["'\\$]/.test(job.argv[0] ?? "") ? ["/usr/bin/env", ...job.argv] : job.argv;
  return [
    "[Unit]",
    `Description=Perseus job ${jobName(job)}`,
    "",
    "[Service]",
    "Type=oneshot",
    // A final backslash would join the next line, and a final space would be dropped.
    `WorkingDirectory=${unitText(job.folder).replace(/[\\\s]$/, "$&/")}`,
    ...Object.entries(job.env).map(([name, value]) => `Environment=${unitWord(`${name}=${value}`)}`),
    `ExecStart=${argv.map((word) => unitWord(word.replaceAll("$", "$$$$"))).join(" ")}`,
    "",
  ].join("\n");
}

export function systemdTimer(job: Job): string {
  const seconds = job.everySeconds;
  return `[Unit]
Description=Timer of Perseus job ${jobName(job)}

[Timer]
OnActiveSec=1s
OnUnitActiveSec=${seconds % 60 === 0 ? `${seconds / 60}min` : `${seconds}s`}
AccuracySec=1s

[Install]
WantedBy=timers.target
`;
}

function element(name: string, text: string | number): string {
  return `<${name}>${Bun.escapeHTML(String(text))}</${name}>`;
}

export function launchdLabel(key: JobKey): string {
  return `com.${jobName(key).replaceAll("-", ".")}`;
}

export function launchdPlist(job: Job, label: string = launchdLabel(job)): string {
  const variables = Object.entries(job.env).map(
    ([name, value]) => `    ${element("key", name)}${element("string", value)}`,
  );
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">',
    '<plist version="1.0">',
    "<dict>",
    `  <key>Label</key>${element("string", label)}`,
    "  <key>ProgramArguments</key>",
    "  <array>",
    ...job.argv.map((word) => `    ${element("string", word)}`),
    "  </array>",
    `  <key>WorkingDirectory</key>${element("string", job.folder)}`,
    ...(variables.length > 0 ? ["  <key>EnvironmentVariables</key>", "  <dict>", ...variables, "  </dict>"] : []),
    `  <key>StartInterval</key>${element("integer", job.everySeconds)}`,
    "  <key>RunAtLoad</key><true/>",
    "</dict>",
    "</plist>",
    "",
  ].join("\n");
}

/** As a Windows program splits its command line: backslashes count double only before a quote. */
function windowsWord(text: string): string {
  return /^[^\s"]+$/.test(text)
    ? text
    : `"${text.replace(/(\\*)("|$)/g, (_, slashes, quote) => slashes + slashes + (quote && '\\"'))}"`;
}

export function taskName(key: JobKey): string {
  return `Perseus\\${jobName(key)}`;
}

/** For `schtasks /Create /XML`, which unlike `/TR` has no second layer of quoting and no limit of 261 characters. */
export function taskXml(job: Job): string {
  const [program = "", ...words] = job.argv;
  return `<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <TimeTrigger>
      <Repetition>${element("Interval", `PT${everyMinutes(job)}M`)}</Repetition>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
  </Settings>
  <Actions>
    <Exec>
      ${element("Command", windowsWord(program))}
      ${element("Arguments", words.map(windowsWord).join(" "))}
      ${element("WorkingDirectory", job.folder)}
    </Exec>
  </Actions>
</Task>
`;
}
