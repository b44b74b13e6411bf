// Which sentences state something lasting. Every rule is anchored at the start of a sentence, where reported speech
// and task descriptions cannot match. A missed statement costs less than a list too noisy to review.
import { ownSentences } from "./own-words.ts";

const MAX_STATEMENT_LENGTH = 300;
const MIN_WORDS = 3;

/** Openings that carry nothing, and are left out of the fact. */
const LEAD_IN =
  /^(?:(?:also|and|but|so|oh|ok|okay|btw|by the way|fyi|again|note|one more thing|just so you know|personally|honestly)[,:]?\s+)+/i;
const CORRECTION = /^(?:no|nope|wrong|actually|correction)[,:.]\s+/i;

const QUESTION = /\?\W*$|:$/;
const FOR_NOW =
  /\b(?:for now|right now|this time|(?:for|in|during) this (?:task|session|run|chat|conversation|pr|change|one|test|step)|today|tonight|tomorrow|yesterday|yet|at the moment|until|later|ago|before you stop|this (?:week|morning|afternoon))\b/i;
const HEDGE = /\b(?:maybe|perhaps|might|could be|not sure|i wonder|i guess)\b/i;
/** A sentence that refers to something in its conversation, and so means nothing outside it. */
const POINTS_BACK =
  /\b(?:this|these|those)\b(?! (?:repo|repository|project|codebase|team|company|laptop|machine)\b)|\b(?:prefer|like|love|hate|use|do|said|chose|with|on|to) (?:that|it(?! when)|them|your|how|where)\b|\bthe (?:first|second|third|other|last|latter|former|wrong|same)\b|\boption \w\b|\b(?:above|below)\W*$|\b(?:script|code|file) (?:above|below)\b|\bline \d/i;
/** `always` and `never` also describe faults. */
const SYMPTOM =
  /\b(?:always|never) (?:mind|happy|been|had|got|gets?|seen?|saw|heard|said|knew|thought|forget|mix|end up|happens?|works?(?! (?:on|in|from|with)\b)|the|an?|\w+[^e\W]ed|\w+[^su\W]s)\b|\bbut (?:i|it) (?:get|got|is)|\bsomething is\b/i;

/** The person says outright that it is to last, so a pronoun or a passive does not rule it out. */
const DECLARED = [
  /^(?:from now on|going forward|as a rule|for future reference|for the record|in general)\b/i,
  /^in (?:the )?future,? (?:please|always|never|don't|do not|use)\b/i,
  /\b(?:from now on|going forward)\W*$/i,
  /^(?:please )?(?:remember(?::| that (?=(?:\S+ ){1,4}(?:is|are|has|have|uses?|needs?|runs?)\b|i\b|we\b|our\b|my\b)| (?=i\b|we\b))|(?:keep|bear) in mind(?: that|:)|don't forget that)/i,
  /^(?:decision|decided|rule|convention|policy|preference):/i,
];

const RULES = [
  // Preferences.
  /^(?:i|we) (?:(?:\w+ly|much|do|always) )?prefer (?!not to say)/i,
  /^i (?:really )?(?:like|love|hate|dislike|can't stand|don't like|do not like) (?!to\b|the\b|what\b|you\b)/i,
  /^i(?:'d| would) rather (?!you\b).+ than /i,
  /^(?:please )?(?:prefer (?!not\b)|default to |avoid .+ in )/i,
  // The person and their tools.
  /^my (?:name|pronouns|time ?zone|role|(?:favou?rite|preferred|main|default|usual|native) \w+|editor|shell) (?:is|are) /i,
  /^call me (?!back|when|if|after|at|on)\S+\W*$/i,
  /^i(?:'m| am) (?:based in|allergic|dyslexic|vegan|vegetarian|(?:left|right)-handed|colou?r.?blind|an? (?:[\w-]+ ){0,2}(?:engineer|developer|designer|manager|scientist|student|teacher|researcher|writer)\b)/i,
  /^i (?:live in|work (?:at|for|as)|(?:mostly|usually|normally|generally) (?:write|use|work)) /i,
  /^(?:in (?:this|our) \w+,? )?(?:i|we) (?:only |don't |do not )?(?:use|deploy|support|allow|follow|target) (?!the\b)/i,
  // Standing rules.
  /^(?:please |(?:i|we) |(?:you|we) (?:should|must) |make sure (?:you|to) |i want you to )?(?:always|never) \w+ /i,
  /^(?!it\b|that\b|if\b|the (?:result|value|output)\b)(?:[\w-]+ ){1,4}(?:should|must) (?:always|never) /i,
  /^(?:all (?!the\b)|every )(?:[\w-]+ ){1,3}(?:must|should|needs? an?) /i,
  /^(?:whenever|every time|each time) you [^,]+, /i,
  /^(?:when|before|after) [^,]+, (?:always|never) /i,
  /^(?:please )?(?:don't|do not) (?:ever |.*\b(?:ever|anywhere|again)\b)/i,
  /^(?:please )?use .+ in (?:all|every) /i,
  /^(?:our|the) (?:[\w-]+ )?(?:convention|policy|rule|standard|style guide)(?: here)? (?:is|requires|says) /i,
  /^our (?:[\w-]+ ){0,2}(?:database|stack|language|cloud|fiscal year) (?:is|starts) /i,
  // Decisions.
  /^(?:we|i|the team)(?:'ve| have| has)? (?:decided (?:to (?!try|wait)|on|against|that)|agreed (?:on|that|to (?!meet))|settled on|chosen?|went with|switched (?:to|from)|standardi[sz]ed on)/i,
  // Corrections of a habit.
  /^(?:please )?stop (?:using|adding|asking|writing|putting|saying|suggesting|apologi[sz]ing)\b/i,
  /^i(?:'ve| have)? told you (?:not to|never to|to always) /i,
];

/** After "No," or "Actually,", a plain statement that replaces a wrong one. */
const CORRECTED_FACT = /^(?:the|our|my) (?:[\w-]+ ){1,3}(?:is|are) .+, not /i;

function isLasting(sentence: string): boolean {
  const claim = sentence.replace(CORRECTION, "");
  if (QUESTION.test(claim) || FOR_NOW.test(claim) || HEDGE.test(claim)) return false;
  if (claim.split(" ").length < MIN_WORDS && !/^I'm /i.test(claim)) return false;
  if (DECLARED.some((rule) => rule.test(claim))) return true;
  const matches = RULES.some((rule) => rule.test(claim)) || (claim !== sentence && CORRECTED_FACT.test(claim));
  return matches && !POINTS_BACK.test(claim) && !SYMPTOM.test(claim);
}

/** The preferences, corrections, decisions and standing rules in one message, in the person's words. */
export function lastingStatements(message: string): string[] {
  return ownSentences(message)
    .filter(({ text, bare }) => text.length <= MAX_STATEMENT_LENGTH && isLasting(bare.replace(LEAD_IN, "")))
    .map(({ text }) => text.replace(LEAD_IN, "").replace(CORRECTION, ""))
    .map((text) => text.charAt(0).toUpperCase() + text.slice(1));
}

const PERSONAL = /^(?:remember\S* (?:that )?)?(?:i|my|call me)\b/i;
const NAMES_ITS_PROJECT = /\b(?:this|the|our) (?:repo|repository|project|codebase)\b/i;
const ABOUT_THE_WORK = /\b(?:we|our|here|the team)\b|(?:^|[\s`])\.?[\w-]{2,}\/[\w.*-]*(?<!\/or)(?![\w/]*:)/i;

/** Whether a statement plainly concerns the project in which it was made, and not the person or all their work. */
export function concernsProject(text: string, projectName: string): boolean {
  const isNamed = text
    .toLowerCase()
    .split(/[^\p{L}\d_-]+/u)
    .includes(projectName.toLowerCase());
  return NAMES_ITS_PROJECT.test(text) || (!PERSONAL.test(text) && (isNamed || ABOUT_THE_WORK.test(text)));
}
