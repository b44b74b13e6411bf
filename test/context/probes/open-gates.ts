import { useSandboxes } from "../../support/sandbox.ts";

/** Like `useSandboxes`, with every shell gate open. `render` holds more keys for that section of the config. */
export function useOpenSandboxes() {
  const sandbox = useSandboxes();
  return (render = {}, files = {}) => {
    const gates = { allow_query_shell: true, allow_agent_shell: true, allow_services_command: true };
    const box = sandbox({ "~/.perseus/config.yaml": JSON.stringify({ render: { ...gates, ...render } }), ...files });
    box.env.PERSEUS_ALLOW_DANGEROUS = "1";
    return box;
  };
}

/** A command that can only finish while its partner is running. */
export function meeting(own, partner) {
  return `touch ${own}; until [ -e ${partner} ]; do sleep 0.01; done; echo ${own}`;
}

/** A command that prints how many of its kind are running, its own self included. */
export function counting(name) {
  return `mkdir -p busy; cd busy; touch ${name}; sleep 0.05; echo busy=$(ls | grep -c .); rm ${name}`;
}

export function mostBusy(output) {
  const counts = Array.from(output.matchAll(/busy=(\d+)/g), (match) => Number(match[1]));
  return { finished: counts.length, most: Math.max(...counts) };
}
