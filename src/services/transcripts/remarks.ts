// What kind of thing the person said, by its wording. The cues are English; other text counts as a request.

/** `pleasantry` is a greeting, thanks or a sign-off. A `go-ahead` only tells the assistant to carry on. */
export type RemarkKind = "pleasantry" | "go-ahead" | "question" | "request";

const wholeWords = (phrases: string): RegExp => new RegExp(`(?:^| )(?:${phrases})(?= |$)`, "g");

const PLEASANTRY = wholeWords(
  [
    "(?:hi|hello|hey|yo)(?: there| again)?|(?:good )?(?:morning|afternoon|evening|night)|how are you|are you there|i'?m back",
    "(?:many )?thanks?(?: you)?(?: (?:so|very) much| a lot| again)?(?: for (?:that|this|everything|(?:all )?(?:your|the) (?:help|work)))?|thx|ty|cheers|(?:much )?appreciated?(?: it)?",
    "(?:good ?)?bye|(?:see|talk to|catch) (?:you|ya)|talk|ttyl|gotta (?:go|run)|signing off|logging off|heading (?:out|home|off)|have a (?:good|nice|great) \\w+|exit|quit",
    "(?:that'?s|that is|that will be|that'?ll be) (?:it|all|enough)|(?:we'?re|we are|i'?m|i am|all) (?:done|good|set|off|finished)|done|enough|nothing else",
    "(?:let'?s |we'?ll |i'?ll |we can )?(?:call it a (?:day|night)|wrap(?: it| this)? up|(?:stop|pause|leave it) (?:here|there)|pick (?:it|this) up(?: again)?|(?:continue|carry on|resume) (?:tomorrow|later))|next (?:time|week)|(?:i )?(?:have|need|got) to (?:go|run|leave)",
    "(?:that'?s |that |this |it |all )?(?:looks? |works? |is )?(?:great|good|perfect|nice|awesome|excellent|cool|brilliant|lovely|amazing)(?: (?:job|work|stuff|to me))?|well done|(?:that|it) work(?:s|ed)|lgtm|got it",
  ].join("|"),
);
const GO_AHEAD = wholeWords(
  "(?:continue|proceed|resume|carry on|keep going|go on|go ahead)(?: working)?(?: (?:from )?where (?:you|we) left off| with (?:it|that|this|the (?:plan|rest|next step)))?|go for it|do (?:it|that|so)|sounds good|try again|retry|ye[sp]|yeah|yup|y|sure|go|next",
);
const PADDING =
  /^(?:ok(?:ay)?|k|alright|right|please|pls|so|and|then|well|just|now|for|today|tonight|tomorrow|later|soon|on|(?:mon|tues|wednes|thurs|fri)day|in|this|week(?:end)?|the|day|i|think|let'?s|claude|codex|gemini|mate|all)$/;
const MAX_FILLER_LENGTH = 120;
const MAX_QUESTION_LENGTH = 160;
/** Far more than can be shown, so that a pasted log costs little. */
const MAX_SCANNED_LENGTH = 4000;

const ASKS_FOR_WORK =
  /\b(?:(?:can|could|would|will) (?:you|we)|please|let'?s|how about|why not|why don'?t (?:you|we))\b/i;
const ASKS_TO_BE_TOLD = /\b(?:can|could) you (?:tell|explain|remind)\b/i;
const QUESTION_OPENING =
  /^(?:(?:hi|hey|ok|btw|also|quick question|quick one)\W+)*(?:what|what's|whats|how|why|who|which|where (?:is|are|do|does)|when (?:is|do|does|did)|is (?:there|it)|are there|does|do (?:i|we|you)|explain|remind me)\b/i;
const NEW_GOAL =
  /\b(?:(?:forget|scrap|scratch|drop|abandon|ditch) (?:about )?(?:that|this|it|all (?:of )?(?:that|this))(?=\s*[,.;:!—-]| and\b| for now\b)|(?:forget|scrap|abandon) (?:about )?the\b|never ?mind|change of (?:plans?|direction)|(?:new|different|next|another) (?:task|goal|plan|topic)\s*[,.:—-]|(?:let'?s|now) (?:move on|switch) to|moving on|the goal is now|start over)/i;
const STEERING =
  /^(?:no|nope|wait|stop|wrong|not)\b|\b(?:don'?t|do not|never|always|instead|rather than|actually|must(?:n'?t)?|should(?:n'?t)?|avoid|prefer|no longer|make sure|remember|from now on|decided?|decision|agreed|settled on|go(?:ing)? with|stick (?:with|to)|we(?:'ll| will)? (?:use|keep|only|need|want)|i (?:said|meant|told you|asked)|that'?s (?:not|wrong)|is wrong)\b|, not\b/i;

function fillerKind(text: string): RemarkKind | undefined {
  if (text.length > MAX_FILLER_LENGTH) return undefined;
  const words = text
    .toLowerCase()
    .replaceAll("’", "'")
    .replace(/[^\p{L}\p{N}']+/gu, " ")
    .trim();
  const isPadding = (rest: string): boolean => rest.split(" ").every((word) => word === "" || PADDING.test(word));
  const rest = words.replace(PLEASANTRY, "");
  if (isPadding(rest)) return rest === words ? "go-ahead" : "pleasantry";
  return [rest, words].some((left) => isPadding(left.replace(GO_AHEAD, ""))) ? "go-ahead" : undefined;
}

export function kindOfRemark(text: string): RemarkKind {
  const filler = fillerKind(text);
  if (filler) return filler;
  const isOneLine = text.length <= MAX_QUESTION_LENGTH && !/\n|[.!] \S/.test(text);
  const isAsking = /[?？]$/.test(text) || QUESTION_OPENING.test(text);
  return isOneLine && isAsking && (!ASKS_FOR_WORK.test(text) || ASKS_TO_BE_TOLD.test(text)) ? "question" : "request";
}

/** More than a greeting, a sign-off or a go-ahead. */
export function hasSubstance(text: string): boolean {
  return fillerKind(text) === undefined;
}

export function setsNewGoal(text: string): boolean {
  const opening = text.slice(0, MAX_QUESTION_LENGTH).replaceAll("’", "'");
  const cue = NEW_GOAL.exec(opening);
  if (!cue || /(?:\bnot|n't|\bdont|\bnever|\bbefore) $/i.test(opening.slice(0, cue.index))) return false;
  // "Never mind" alone withdraws something, and names nothing in its place.
  return (
    text
      .slice(cue.index + cue[0].length)
      .trim()
      .split(/\s+/, 4).length > 3
  );
}

/** The sentences that correct the assistant or settle something. A short message is kept whole. */
export function steeringIn(text: string): string | undefined {
  const sentences = text
    .slice(0, MAX_SCANNED_LENGTH)
    .replace(/```[\s\S]*?(?:```|$)/g, "\n")
    .split(/(?<=[.!?])\s+|\n+/);
  const steering = sentences.filter((sentence) => STEERING.test(sentence.replaceAll("’", "'")));
  if (steering.length === 0) return undefined;
  return text.length <= MAX_QUESTION_LENGTH ? text : steering.join(" ");
}
