import { expect } from "bun:test";
import { chmodSync, existsSync } from "node:fs";
import { templateCard } from "../../../src/attention/cards/template.ts";
import { NOW, useSandboxes } from "../../support/sandbox.ts";

export const READ_ONLY = { reversibility: "read_only", undo_prompt: null };

export function card(id, fields = {}, option = {}) {
  const base = templateCard("mail", "keryx-mail", Date.parse(NOW));
  const options = [{ ...base.options[0], ...option }];
  return { ...base, external_id: id, idempotency_key: `keryx:mail:${id}`, title: `Card ${id}`, options, ...fields };
}

export function interrupt(id, fields = {}) {
  return card(id, { urgency: "soon", ...fields }, { blast_radius: "external" });
}

/** Sandboxes with a global config, and shell scripts on PATH. */
export function useLoops() {
  const sandbox = useSandboxes();
  return (config = {}, scripts = {}) => {
    const box = sandbox({ "~/.perseus/config.yaml": JSON.stringify(config), ".perseus/context.md": "@perseus\n" });
    box.env.PATH = `${box.path("~/bin")}:/usr/bin:/bin`;
    const script = (name, body) => {
      box.write({ [`~/bin/${name}`]: `#!/bin/sh\n${body}\n` });
      chmodSync(box.path(`~/bin/${name}`), 0o755);
    };
    for (const [name, body] of Object.entries(scripts)) script(name, body);
    const json = async (args, { code = 0, ...options } = {}) => {
      const result = await box.perseus(["keryx", ...args, "--json"], options);
      expect(result).toMatchObject({ code });
      return JSON.parse(result.stdout);
    };
    const create = async (value) => (await json(["create-card", "-"], { stdin: JSON.stringify(value) })).id;
    return Object.assign(box, {
      script,
      json,
      create,
      approved: async (value) => {
        const id = await create(value);
        await json(["execute", id, "--option", "act"]);
        return id;
      },
      status: async (id) => (await json(["list"])).find((task) => task.id === id)?.status ?? "archived",
      lines: (name) => (existsSync(box.path(name)) ? box.read(name).split("\n").filter(Boolean) : []),
    });
  };
}
