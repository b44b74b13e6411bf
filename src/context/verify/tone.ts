// Whether a sentence claims that the thing it names is there.

/**
 * - `plain`: it does.
 * - `loose`: it may hang on a condition, be generated or lie elsewhere.
 * - `example`: it only illustrates.
 * - `absent`: it is to be created or avoided.
 * - `past`: the text itself says that it has gone.
 */
export type Tone = "plain" | "loose" | "example" | "absent" | "past";

const PAST_BEFORE =
  /\b(?:formerly|previously|used to|no longer|(?:renamed|moved|migrated|extracted|split|ported)(?: \w+)? from|(?:we|have|has|had) (?:renamed|moved|removed|deleted|dropped|replaced)|replaces|the (?:old|former|removed|deleted)|was(?: called| named| at| in)?|there is no)(?:\W+\w+){0,2}\W*$/i;
const PAST_AFTER =
  /^\W*(?:\w+\W+){0,2}?(?:(?:was|were|has been|have been|got|is now|are now) (?:\w+ )?(?:removed|deleted|renamed|moved|replaced|dropped|merged|retired|split)|(?:is|are) gone|no longer|used to|(?:does not|doesn't|do not|don't) exist)\b/i;
const CREATE =
  /\b(?:creat(?:e|es|ed|ing)|recreate|new|scaffolds?|generat(?:e|es|ed|ing)|writ(?:e|es|ten|ing)|sav(?:e|es|ed)|outputs?|produces?|emits?|mkdir|touch)\b|\badd(?:s|ing)?(?: an?| the)?\W*$/i;
const AVOID =
  /\b(?:never|not|no|don't|doesn't|avoid|without|instead of|rather than|remove|delete|bad|wrong)\b|[❌✗🚫]/iu;
const EXAMPLE = /\b(?:e\.?g|ex|example|examples\W*$|for instance|such as|say|suppose|imagine|hypothetical)\b/i;
const UNSURE =
  /\b(?:e\.?g|i\.e|examples?|such as|like|via|if|unless|optional(?:ly)?|when present|might|may|would|could|will|planned|future|todo|proposed|etc|creat\w+|generated|git-?ignored|ignored|untracked|temporary|upstream|(?:other|another|that|its|their|your|user's|consumer|sibling|separate|external) (?:\w+ )?(?:repo\w*|projects?|apps?)|copy|removed|deleted|deprecated|legacy)\b|['’]s own$|→|->|=>/i;
const UNSURE_LEAD =
  /\b(?:examples?|e\.g|such as|templates?|creat\w+|new|adding|generat\w+|outputs?|avoid|never|don't|do not|planned|future|todo|proposed|removed|deprecated)\b/i;

/** `before` and `after` are the rest of its sentence, without code. `lead` is the heading and the line that opens its list. */
export function toneOf(before: string, after: string, lead: string): Tone {
  if (PAST_BEFORE.test(before) || PAST_AFTER.test(after)) return "past";
  if (CREATE.test(before) || AVOID.test(before)) return "absent";
  if (EXAMPLE.test(before)) return "example";
  return UNSURE.test(before) || UNSURE.test(after) || UNSURE_LEAD.test(lead) ? "loose" : "plain";
}

/** A name that stands for any name. */
export function isPlaceholder(name: string): boolean {
  return /(?:^|[/_.:-])(?:foo|bar|baz|xxx+|xyz|my|your|some|name|example|sample|placeholder|[xyzn])(?:$|[/_.:-])|(?:^|\/)(?:[Mm]y|[Yy]our|Foo|Some|Example|New)[A-Z.]|[a-z](?:Name\b|Your[A-Z])|YYYY|NNN|XX|X\.Y\b|path\/to\b|\.\.\.|…/.test(
    name,
  );
}
