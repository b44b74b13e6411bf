import { openInMemory } from "../system/database.ts";
import { parseQuery } from "./query.ts";
import { TEXT_INDEX_SCHEMA, TextIndex } from "./text-index.ts";
import { withWordBreaks } from "./tokens.ts";
import type { VectorSource } from "./vector-store.ts";

/** For items with no stored index: those that hold every term, or else any or the meaning. Equal scores keep their order. */
export function searchItems<T>(
  items: readonly T[],
  textOf: (item: T) => string,
  text: string,
  vectors: VectorSource,
): T[] {
  using database = openInMemory();
  database.run(TEXT_INDEX_SCHEMA);
  const index = new TextIndex(database);
  // One statement for all the items takes half the time of an `add` for each.
  const rows = items.map(textOf).map((body) => [withWordBreaks(body), index.otherTokens(body)]);
  const select = "SELECT key, '', '', value ->> 0, value ->> 1 FROM json_each(?)";
  database.run(`INSERT INTO texts (rowid, title, keywords, body, code) ${select}`, [JSON.stringify(rows)]);
  database.run("INSERT INTO documents SELECT rowid, format('%9d', rowid) FROM texts");
  const [query, options] = [parseQuery(text), { limit: items.length, vectors }];
  const whole = index.search({ ...query, required: query.terms }, options);
  return (whole.length > 0 ? whole : index.search(query, options)).map(({ id }) => items[id] as T);
}
