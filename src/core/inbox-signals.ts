// How a feature tells the attention inbox that something in its own records waits for a person.

import type { Context } from "./context.ts";

export interface Signal {
  /** The same for as long as it is the same thing. */
  id: string;
  /** Differs when the thing needs the person anew, which makes a new card even after a dismissal. */
  occasion?: string;
  title: string;
  summary: string;
  /** A file that says more. */
  path?: string;
}

/** What a card offers to do, with the fields of the card's schema. */
export interface SignalOption {
  id: string;
  label: string;
  execution_prompt: string;
  requires_input: boolean;
  reversibility: "read_only" | "reversible";
  blast_radius: "self";
  undo_prompt?: string;
  /** Does it at once, with no worker, and says what was done. If it throws, the card keeps waiting. */
  perform?(signal: Signal, ctx: Context, feedback: string | null): string | Promise<string>;
}

export interface SignalSource {
  /** The last part of the card's class name. */
  kind: string;
  group: string;
  urgency: "low" | "normal";
  /** Fixed words: nothing that a record says becomes a prompt. */
  options: SignalOption[];
  find(ctx: Context): Signal[];
}

/** An option that only reads. */
export function advice(label: string, execution_prompt: string): SignalOption {
  const risk = { reversibility: "read_only", blast_radius: "self" } as const;
  return { id: "advise", label, execution_prompt, requires_input: false, ...risk };
}

interface Deed extends Required<Pick<SignalOption, "id" | "label" | "perform">> {
  /** What approving does, for the person. */
  effect: string;
  /** How the person would put it back. */
  undo: string;
}

/** An option that Perseus carries out itself when the person approves it. */
export function deed({ effect, undo, ...option }: Deed): SignalOption {
  return {
    ...option,
    execution_prompt: effect,
    requires_input: false,
    reversibility: "reversible",
    blast_radius: "self",
    undo_prompt: undo,
  };
}
