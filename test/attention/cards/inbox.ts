import { expect } from "bun:test";
import { claimCard, finishRun, flagForReview, mayRun } from "../../../src/attention/cards/runs.ts";
import { getValidRecord, withInbox } from "../../../src/attention/cards/store.ts";
import { Context } from "../../../src/core/context.ts";
import { FEATURES } from "../../../src/registry.ts";
import { NOW, useSandboxes } from "../../support/sandbox.ts";

export const POLICY = "~/.perseus/keryx/policies/keryx-mail.json";
export const READ_ONLY = { reversibility: "read_only", undo_prompt: null };
export const IRREVERSIBLE = { reversibility: "irreversible", undo_prompt: null };

export function optionWith(fields = {}) {
  return {
    id: "file",
    label: "File it",
    execution_prompt: "Move it to Receipts.",
    requires_input: false,
    reversibility: "reversible",
    blast_radius: "self",
    undo_prompt: "Move it back.",
    ...fields,
  };
}

export function cardWith(item, fields = {}, option = {}) {
  return {
    schema: "keryx.action_item.v2",
    source: "mail",
    collector: "keryx-mail",
    class: "mail:receipt",
    external_id: `m-${item}`,
    idempotency_key: `keryx:mail:m-${item}`,
    origin_descriptor: "Inbox",
    title: `Receipt ${item}`,
    summary: "A receipt came.",
    urgency: "normal",
    source_refs: [{ type: "mail", id: item }],
    options: [optionWith(option), optionWith({ id: "star", label: "Star it" })],
    ui: { primary_option_id: "file" },
    created_at: NOW,
    ...fields,
  };
}

export function ruleWith(fields = {}, gate = {}) {
  return {
    id: "r-receipts",
    class: "mail:receipt",
    disposition: "silent",
    state: "active",
    approved_by: "User",
    approved_at: NOW,
    source_card_id: null,
    scope_note: null,
    gate: { max_blast_radius: "self", min_reversibility: "reversible", min_confidence: "warming", ...gate },
    ...fields,
  };
}

export function policyWith(...rules) {
  return JSON.stringify({
    schema: "keryx.policy.v1",
    collector: "keryx-mail",
    version: 4,
    updated_at: NOW,
    rules,
    thresholds: { spend_requires_approval_always: true },
    track_record: {},
  });
}

/** A user's view of one sandbox's inbox. A minute passes before each command. */
class Inbox {
  box;
  made = 0;

  constructor(box) {
    this.box = box;
  }

  wait(minutes) {
    this.box.env.PERSEUS_NOW = new Date(Date.parse(this.box.env.PERSEUS_NOW) + minutes * 60_000).toISOString();
  }

  attempt(args, options = {}) {
    this.wait(1);
    return this.box.perseus(["keryx", ...args], options);
  }

  async keryx(line, stdin = "") {
    const result = await this.attempt([...line.split(" "), "--json"], { stdin });
    expect(result).toMatchObject({ code: 0 });
    return JSON.parse(result.stdout);
  }

  add(fields = {}, option = {}) {
    return this.keryx("create-card -", JSON.stringify(cardWith(++this.made, fields, option)));
  }

  async approve(count) {
    for (let done = 0; done < count; done++) await this.keryx(`execute ${(await this.add()).id} --option file`);
  }

  async track() {
    return (await this.keryx("policy show keryx-mail")).track_record["mail:receipt"];
  }

  open(work) {
    const host = {
      cwd: this.box.cwd,
      env: this.box.env,
      stdout() {},
      stderr() {},
      readStdin: () => new Uint8Array(),
      isTerminal: () => false,
    };
    return withInbox(new Context(host, FEATURES), work);
  }

  /** Does the part of a worker that fails. */
  fail(id) {
    return this.open(async (opened) => {
      const { task } = await getValidRecord(opened, id);
      expect(await claimCard(opened, task)).toBe(true);
      await flagForReview(opened, task, "the worker exited with code 1");
    });
  }

  async status(id) {
    return (await this.keryx(`show ${id}`)).status;
  }

  /** Does a worker's part. */
  run(id) {
    return this.open(async (opened) => {
      expect(await claimCard(opened, (await getValidRecord(opened, id)).task)).toBe(true);
      const record = await getValidRecord(opened, id);
      const permission = await mayRun(opened, record);
      if (!permission.allowed) throw new Error(permission.reason);
      await finishRun(opened, record, permission, { summary: `Filed ${record.card.external_id}` });
    });
  }
}

export function useInboxes() {
  const sandbox = useSandboxes();
  return (files = {}) => new Inbox(sandbox(files));
}
