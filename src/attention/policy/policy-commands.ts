import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { isPerson } from "../../core/person.ts";
import { jsonReport, readDocument } from "../cards/document-commands.ts";
import { formatPolicy, formatScan } from "../cards/format.ts";
import { withInbox } from "../cards/store.ts";
import { check, requireValid } from "../cards/validate.ts";
import type { policyRevokeCommand, policyScanCommand, policyShowCommand } from "../feature.ts";
import { applyProposal, proposeRevocation, proposeRule, scanPolicy, showPolicy, stopRule } from "./policy.ts";

export async function show({ collector }: ArgsOf<typeof policyShowCommand>, ctx: Context): Promise<Report> {
  const data = await withInbox(ctx, (inbox) => showPolicy(inbox, collector));
  return { data, text: () => formatPolicy(data) };
}

export async function scan({ collector, preview }: ArgsOf<typeof policyScanCommand>, ctx: Context): Promise<Report> {
  const data = await withInbox(ctx, (inbox) => scanPolicy(inbox, collector, preview));
  return { data, text: () => formatScan(data) };
}

export async function propose({ file }: { file: string }, ctx: Context): Promise<Report> {
  const { value, what } = readDocument(ctx, file);
  const policy = requireValid(check("policy", value), what);
  return jsonReport(await withInbox(ctx, (inbox) => proposeRule(inbox, policy)));
}

export async function revoke({ collector, rule }: ArgsOf<typeof policyRevokeCommand>, ctx: Context): Promise<Report> {
  return withInbox(ctx, async (inbox) => {
    // First, so that the rule stops even if the board refuses the card.
    if (isPerson(ctx.env)) stopRule(inbox, collector, rule);
    return jsonReport(await proposeRevocation(inbox, collector, rule));
  });
}

export async function apply({ id }: { id: string }, ctx: Context): Promise<Report> {
  return jsonReport(await withInbox(ctx, (inbox) => applyProposal(inbox, id)));
}
