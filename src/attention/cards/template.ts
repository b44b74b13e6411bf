import type { Card } from "./schemas.ts";
import { stamp } from "./vocabulary.ts";

/** A valid card to fill in. As it stands it waits for review. */
export function templateCard(source: string, collector: string, now: number): Card {
  return {
    schema: "keryx.action_item.v2",
    source,
    collector,
    class: `${source}:example`,
    external_id: "item-1",
    idempotency_key: `keryx:${source}:item-1`,
    origin_descriptor: "Where the item came from",
    title: "What needs attention",
    summary: "The facts that the decision needs.",
    urgency: "normal",
    risk: null,
    source_refs: [{ type: source, id: "item-1" }],
    options: [
      {
        id: "act",
        label: "What approving does",
        execution_prompt: "What the worker must do.",
        requires_input: false,
        reversibility: "reversible",
        blast_radius: "self",
        undo_prompt: "How to reverse it.",
        absolute_floor: [],
      },
    ],
    ui: { primary_option_id: "act" },
    created_at: stamp(now),
  };
}
