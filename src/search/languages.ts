// Words beyond English: the letters that are typed in more than one way, and Snowball's stems.

/** Letters that Unicode does not take apart into a plain one and a mark. */
const PLAIN: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  þ: "th",
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  ħ: "h",
  ı: "i",
  ς: "σ",
};
/** Latin and Greek letters beyond ASCII, and ё. Other scripts' marks, as in й, make another letter. */
const MARKED = /[\u00c0-\u03ff\u1e00-\u1fff\u0401\u0451]/g;
const BEYOND_ASCII = /[\u0080-\uffff]/;

const SCRIPTS: [string, RegExp][] = [
  ["russian", /^[\u0400-\u04ff]+$/],
  ["armenian", /^[\u0531-\u0587]+$/],
  ["arabic", /^[\u0620-\u065f]+$/],
  ["tamil", /^[\u0b80-\u0bff]+$/],
];

/** A language in Latin letters is told by its commonest words, less those that English or code has too. */
const COMMON_WORDS = {
  english: "the and of to is are with for that this not be it we",
  german:
    "der das und ist sind nicht mit für wird werden nur ein eine von auf im bei nach wir zu dem den vor jede immer nie",
  french: "le les des est sont une pas pour dans avec sur du que nous au aux ne la et chaque toujours",
  spanish: "el los las es una para con por que del se en la solo cada siempre nunca antes",
  portuguese: "não uma para são que da dos das em é ao na pelo cada sempre nunca antes",
  italian: "il gli di che è sono della delle una con nel le la solo ogni sempre alla",
  dutch: "het een van niet voor zijn wordt worden met naar alleen elke altijd bij en",
  swedish: "och är att inte för på som av ett från varje alltid bara",
  danish: "og er ikke på af til skal fra hver altid kun",
  norwegian: "og er ikke på av til skal fra hver alltid bare",
  finnish: "ja ei että ovat kun tai mutta aina joka ennen jälkeen",
  turkish: "bir için ile bu değil her sadece önce sonra olarak",
  romanian: "și în este sunt pentru nu cu să pe doar fiecare",
  hungarian: "az és nem hogy egy csak minden kell előtt után",
  czech: "je jsou není pro na se jen při před každý vždy",
};
/** The start of a text is enough to tell its language. */
const SAMPLE_LENGTH = 400;
const SHORT_SENTENCE_WORDS = 12;
const MAX_STEMMED_LENGTH = 40;

interface Stemmer {
  stem(word: string): string;
}

const stemmers = new Map<string, Stemmer>();
let languagesByWord: Map<string, string[]> | undefined;

function plainLetter(letter: string): string {
  const base = letter.normalize("NFD").replace(/[\u0300-\u036f]/g, "");
  const lower = base.toLowerCase();
  return (lower === base ? PLAIN[lower] : PLAIN[lower]?.toUpperCase()) ?? base;
}

/** `Łódź` gives `Lodz`, `ﬁle` gives `file` and `Straße` gives `Strasse`. */
export function fold(word: string): string {
  return BEYOND_ASCII.test(word) ? word.normalize("NFKC").replace(MARKED, plainLetter) : word;
}

/** The language that a word's script implies. */
export function languageOfScript(word: string): string | undefined {
  return word.charCodeAt(0) < 0x400 ? undefined : SCRIPTS.find(([, letters]) => letters.test(word))?.[0];
}

/** The language of a text in Latin letters. Undefined for English, and when nothing tells. */
export function languageOf(text: string): string | undefined {
  if (!languagesByWord) {
    languagesByWord = new Map();
    for (const [language, words] of Object.entries(COMMON_WORDS)) {
      for (const word of words.split(" ")) languagesByWord.getOrInsert(word, []).push(language);
    }
  }
  const votes = new Map([["english", 0]]);
  const words = text.slice(0, SAMPLE_LENGTH).toLowerCase().split(/\s+/);
  for (const word of words) {
    for (const language of languagesByWord.get(word) ?? []) votes.set(language, (votes.get(language) ?? 0) + 1);
  }
  const [best, count] = [...votes].reduce((most, next) => (next[1] > most[1] ? next : most));
  // In more than a short sentence, a single such word is more likely a name or an abbreviation.
  return best === "english" || (count === 1 && words.length > SHORT_SENTENCE_WORDS) ? undefined : best;
}

/** The folded stem of a lower-case word. The stemmers are large, so English never loads them. */
export function stemIn(language: string, word: string): string {
  if (word.length > MAX_STEMMED_LENGTH) return fold(word);
  const stemmer = stemmers.getOrInsertComputed(language, () =>
    (require("snowball-stemmers") as { newStemmer(language: string): Stemmer }).newStemmer(language),
  );
  return fold(stemmer.stem(languageOfScript(word) ? fold(word) : word));
}
