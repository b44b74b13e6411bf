/** The events that `perseus hook` answers. */
export const ANSWERED_EVENTS = [
  "session-start",
  "prompt",
  "pre-tool",
  "pre-compact",
  "stop",
  "notify",
  "post-tool",
  "subagent-start",
  "session-end",
] as const;
export type AnsweredEvent = (typeof ANSWERED_EVENTS)[number];
