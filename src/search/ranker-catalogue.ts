// What the ranker knows of a set of documents, as typed arrays that can be taught more. A change to how
// words are split, stemmed or weighed needs a new version in ranker-file.ts.
import { DIMENSIONS, hashOf } from "./encoder/layout.ts";
import { dot, type Vector } from "./meaning.ts";
import type { VectorSource } from "./vector-store.ts";
import { countWords, stem } from "./words.ts";

/** A posting's key is the hash of its stem times this, plus the index of its document. */
export const MAX_DOCUMENTS = 2 ** 20;
/** A name and the start of a description say most, so a document's nth distinct word counts 1 + LEAD / n times. */
const LEAD = 2;
/** What a word of an accepted example counts. More would let a well-taught document crowd out the untaught. */
const EXAMPLE_WORD_WEIGHT = 0.25;
/** How many accepted examples a document's own vector counts as. */
const OWN_VECTOR_WEIGHT = 2;
export const SKETCH_LENGTH = DIMENSIONS / 32;

export interface Field {
  text: string;
  /** 1 for a name or a description, less for an excerpt of the body. */
  weight: number;
}

export interface Example {
  /** An index into the documents that the catalogue was made from. */
  document: number;
  text: string;
  accepted: boolean;
}

export interface Catalogue {
  /** In rising order. */
  postings: Float64Array;
  /** For each posting, how often its stem occurs in its document and the accepted examples. */
  counts: Float32Array;
  /** For each document, the sum of its counts. */
  lengths: Float32Array;
  /** For each document, the sum of its own vector and those of its accepted examples. */
  centroids: Float32Array;
  norms: Float32Array;
  /** For each example, oldest first, the signs of its vector. */
  sketches: Int32Array;
  /** For each example, its document's index, bitwise negated when it was rejected. */
  verdicts: Int32Array;
  /** For each document, the vector of what it says about when to use it, or zeros. */
  occasions: Int8Array;
  /** How many of the documents have given that vector. */
  occasionsEncoded: number;
  /** How many of the documents, and then of the examples, have given their vectors. The rest are known by words. */
  encoded: number;
}

/** One bit a dimension: enough to tell how close two similar texts are, at 48 bytes each. */
export function sketch(vector: Vector): Int32Array {
  const bits = new Int32Array(SKETCH_LENGTH);
  for (let i = 0; i < vector.length; i++) {
    if ((vector[i] as number) > 0) bits[i >> 5] = (bits[i >> 5] as number) | (1 << (i & 31));
  }
  return bits;
}

/** A catalogue whose arrays by document are being changed in place, and the postings that are still to join it. */
interface Draft {
  catalogue: Catalogue;
  added: Map<number, number>;
}

function addWords({ catalogue, added }: Draft, document: number, words: Map<string, number>, weight: number): void {
  for (const [word, count] of words) {
    const key = hashOf(stem(word)) * MAX_DOCUMENTS + document;
    added.set(key, (added.get(key) ?? 0) + weight * count);
    catalogue.lengths[document] = (catalogue.lengths[document] as number) + weight * count;
  }
}

function addVector({ centroids, norms }: Catalogue, document: number, vector: Vector, weight: number): void {
  const centroid = centroids.subarray(document * DIMENSIONS, (document + 1) * DIMENSIONS);
  for (let i = 0; i < vector.length; i++) centroid[i] = (centroid[i] as number) + weight * (vector[i] as number);
  norms[document] = Math.sqrt(dot(centroid, centroid));
}

function mergePostings({ catalogue, added }: Draft): Catalogue {
  const keys = Float64Array.from(added.keys()).sort();
  const old = catalogue.postings;
  const postings = new Float64Array(old.length + keys.length);
  const counts = new Float32Array(postings.length);
  let size = 0;
  for (let i = 0, j = 0; i < old.length || j < keys.length; size++) {
    const key = Math.min(old[i] ?? Infinity, keys[j] ?? Infinity);
    let count = 0;
    if (old[i] === key) count += catalogue.counts[i++] as number;
    if (keys[j] === key) count += added.get(keys[j++] as number) as number;
    postings[size] = key;
    counts[size] = count;
  }
  return { ...catalogue, postings: postings.subarray(0, size), counts: counts.subarray(0, size) };
}

/** Knows the documents by their words, until `withMeanings`. Each document's most telling field comes first. */
export function prepareCatalogue(documents: readonly (readonly Field[])[]): Catalogue {
  const catalogue: Catalogue = {
    postings: new Float64Array(0),
    counts: new Float32Array(0),
    lengths: new Float32Array(documents.length),
    centroids: new Float32Array(documents.length * DIMENSIONS),
    norms: new Float32Array(documents.length),
    sketches: new Int32Array(0),
    verdicts: new Int32Array(0),
    occasions: new Int8Array(documents.length * DIMENSIONS),
    occasionsEncoded: 0,
    encoded: 0,
  };
  const draft: Draft = { catalogue, added: new Map() };
  documents.forEach((fields, document) => {
    const words = new Map<string, number>();
    for (const { text, weight } of fields) countWords(text, weight, words);
    let place = 0;
    for (const [word, count] of words) words.set(word, count * (1 + LEAD / ++place));
    addWords(draft, document, words, 1);
  });
  return mergePostings(draft);
}

/** A catalogue that also knows these examples, which come oldest first. Teaching in steps gives the same result. */
export function teach(known: Catalogue, examples: readonly Example[]): Catalogue {
  const sketches = new Int32Array(known.sketches.length + examples.length * SKETCH_LENGTH);
  const verdicts = new Int32Array(known.verdicts.length + examples.length);
  sketches.set(known.sketches);
  verdicts.set(known.verdicts);
  const draft: Draft = {
    catalogue: { ...known, lengths: known.lengths.slice(), sketches, verdicts },
    added: new Map(),
  };
  examples.forEach(({ document, text, accepted }, index) => {
    verdicts[known.verdicts.length + index] = accepted ? document : ~document;
    if (accepted) addWords(draft, document, countWords(text), EXAMPLE_WORD_WEIGHT);
  });
  return mergePostings(draft);
}

/** Whether any documents still wait for their own vector, and whether anything at all waits for one. */
export function backlogOf(catalogue: Catalogue): { documents: boolean; anything: boolean } {
  const { lengths, verdicts, encoded, occasionsEncoded } = catalogue;
  return {
    documents: encoded < lengths.length,
    anything: encoded < lengths.length + verdicts.length || occasionsEncoded < lengths.length,
  };
}

/** Takes in as many vectors as the source gives. `texts` has one for each document, then one for each example. */
export function withMeanings(known: Catalogue, texts: readonly string[], source: VectorSource): Catalogue {
  const copies = { centroids: known.centroids.slice(), norms: known.norms.slice(), sketches: known.sketches.slice() };
  const catalogue = { ...known, ...copies };
  for (const vector of source(texts.slice(known.encoded))) {
    if (!vector) break;
    const example = catalogue.encoded - known.lengths.length;
    if (example < 0) addVector(catalogue, catalogue.encoded, vector, OWN_VECTOR_WEIGHT);
    else {
      catalogue.sketches.set(sketch(vector), example * SKETCH_LENGTH);
      const verdict = known.verdicts[example] as number;
      if (verdict >= 0) addVector(catalogue, verdict, vector, 1);
    }
    catalogue.encoded++;
  }
  return catalogue;
}

/** As `withMeanings`, for what each document says about when to use it. A text is empty where it says nothing. */
export function withOccasions(known: Catalogue, texts: readonly string[], source: VectorSource): Catalogue {
  const catalogue = { ...known, occasions: known.occasions.slice() };
  const waiting = texts.slice(known.occasionsEncoded);
  const vectors = source(waiting.filter(Boolean)).values();
  for (const text of waiting) {
    const vector = text ? vectors.next().value : [];
    if (!vector) break;
    catalogue.occasions.set(vector, catalogue.occasionsEncoded++ * DIMENSIONS);
  }
  return catalogue;
}
