const TAG_LENGTH = 8;
const SESSION_MARKER = /_\(session `[^`]*`\)_/g;
const TRANSIENT =
  /is stopped|no longer responding|shut down|shutdown confirmation|was created|test confirmation|echo test|verified functional after|successfully tested/i;

export function withoutMarkers(text: string): string {
  return text.replace(SESSION_MARKER, "").replace(/\s+/g, " ").trim();
}

function sha1(text: string): string {
  return Bun.SHA1.hash(text, "hex");
}

/** As hermes-brain-template hashes a fact, blind to all but ASCII letters and digits. */
export function asciiHash(text: string): string {
  return sha1(
    withoutMarkers(text)
      .toLowerCase()
      .replace(/[^a-z0-9 ]/g, ""),
  );
}

/** Equal to `asciiHash` unless the fact has letters or digits of another script, or none at all. */
export function factHash(text: string): string {
  const plain = withoutMarkers(text).normalize("NFC").toLowerCase();
  const kept = plain.replace(/[^\p{L}\p{M}\p{Nd} ]|\p{Variation_Selector}/gu, "");
  return sha1(kept.trim() === "" ? plain : kept);
}

export function tagOf(hash: string): string {
  return hash.slice(0, TAG_LENGTH);
}

/** Units of data, in which the case of a letter tells bits from bytes. */
export function unitsIn(text: string): string[] {
  return text.match(/(?<![a-z])[kmgt]i?b(?:ps)?\b/gi) ?? [];
}

/** What the hash drops though it changes the meaning: `1.5` against `15`, `C++` against `C#`, `Mb` against `MB`. */
function significantMarks(text: string): string {
  const marks = withoutMarkers(text).match(/(?<!\w)-(?=\d)|\d+(?:[.:/-]\d+)*|(?<=\w)[+#]+|[<>]|!=/g) ?? [];
  return [...marks, ...unitsIn(text)].join(" ");
}

/** A fact's hash, changed when its short tag already belongs to a different fact. */
export function hashAmong(text: string, byTag: ReadonlyMap<string, { text: string }>): string {
  const hash = factHash(text);
  const holder = byTag.get(tagOf(hash))?.text ?? text;
  if (holder === text) return hash;
  const held = factHash(holder);
  // If the fact that holds the tag no longer hashes to it, it is this same fact, reworded by the person.
  const isOther = held === hash ? significantMarks(holder) !== significantMarks(text) : tagOf(held) === tagOf(hash);
  return isOther ? sha1(`${hash} ${significantMarks(text)}`) : hash;
}

export function isTransient(text: string): boolean {
  return TRANSIENT.test(text);
}
