import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Acted } from "../../cards/decisions.ts";
import type { Listing, ListName, Row } from "../listings.ts";
import { call, useLoaded } from "./api.ts";
import { CardPane } from "./card.tsx";
import { Action, Empty, Pending } from "./parts.tsx";
import { linkTo, Rows } from "./rows.tsx";
import { type Notice, useKeys, useShell } from "./shell.ts";
import { plural } from "./words.ts";

const PAGE_ROWS = 50;
const MAX_ROWS = 1000;
/** More rows are loaded when the open card is this near the last. */
const ROWS_AHEAD = 10;
const TITLES_SHOWN = 3;
/** The list and a card fit side by side. */
const WIDE = matchMedia("(width > 60rem)");

function NoCards({ list, query }: { list: ListName; query: string }) {
  if (query) return <Empty title="No card matches">Try fewer words, or look in another list.</Empty>;
  if (list === "archive") return <Empty title="The archive is empty">Dismissed and reviewed cards end up here.</Empty>;
  if (list === "log")
    return <Empty title="Nothing to review">Cards come here when they run, with what they did and a way back.</Empty>;
  return (
    <Empty title="Nothing needs you">
      <p>New cards appear here by themselves.</p>
      <p>
        <code>perseus keryx collect</code> asks your <a href="#/sources">sources</a> now, and{" "}
        <code>perseus keryx demo</code> shows a sample board.
      </p>
    </Empty>
  );
}

/** Acts on the rows that were listed when it was pressed, and on no card that arrives later. */
function ClearAll({ rows, onCleared }: { rows: Row[]; onCleared(): void }) {
  const { ask, send } = useShell();
  const clear = async (): Promise<Notice> => {
    const { cards } = await call<{ cards: Acted[] }>("dismiss", { ids: rows.map(({ id }) => id), irrelevant: true });
    onCleared();
    return { text: `Cleared ${plural(cards.filter(({ action }) => action === "archived").length, "card")}` };
  };
  const more = rows.length > TITLES_SHOWN ? [`And ${rows.length - TITLES_SHOWN} more.`] : [];
  const askFirst = (): void =>
    ask({
      title: `Clear ${plural(rows.length, "card")} as no longer relevant?`,
      lines: [
        ...rows.slice(0, TITLES_SHOWN).map(({ title }) => title),
        ...more,
        "They go to the archive, and confidence stays as it is.",
      ],
      confirm: "Yes, clear them",
      isGrave: true,
      onConfirm: () => send(clear),
    });
  return <Action run={askFirst}>Clear {rows.length}…</Action>;
}

/** A list beside the open card. On a phone, one or the other. */
export function Cards({ list, id }: { list: ListName; id: string | undefined }) {
  const { version } = useShell();
  const [query, setQuery] = useState("");
  const [limit, setLimit] = useState(PAGE_ROWS);
  const search = useRef<HTMLInputElement>(null);
  const ending = `&q=${encodeURIComponent(query)}`;
  const { data, error, path } = useLoaded<Listing>(`cards?list=${list}&limit=${limit}${ending}`, version);
  const isSearching = path !== undefined && !path.endsWith(ending);
  // While the pointer is on the list, its rows stay where they are.
  const [held, hold] = useState<Listing | undefined>(undefined);
  // Cards that were just decided here, until the list has caught up.
  const [decided, setDecided] = useState<{ of?: Listing; ids: string[] }>({ ids: [] });
  const fresh = (data?.rows ?? []).filter((row) => decided.of !== data || !decided.ids.includes(row.id));
  const freshById = new Map(fresh.map((row) => [row.id, row]));
  const rows = held?.rows ?? fresh;
  const heldIds = new Set(rows.map((row) => row.id));
  const arrived = fresh.filter((row) => !heldIds.has(row.id)).length;
  const open = rows.filter((row) => freshById.has(row.id));
  const position = open.findIndex((row) => row.id === id);

  const show = (next: string | undefined): void => location.replace(next ? linkTo(list, next) : `#/${list}`);
  const showMore = (): void => {
    hold(undefined);
    setLimit(Math.min(MAX_ROWS, (data?.rows.length ?? limit) * 2));
  };
  const filterBy = (words: string): void => {
    hold(undefined);
    setQuery(words);
  };
  const step = (by: number): void => {
    // A held key repeats faster than the page follows the address.
    const from = open.findIndex((row) => location.hash === linkTo(list, row.id));
    show((open[from + by] ?? open[Math.max(from, 0)])?.id ?? id);
  };
  const moveOn = (done: string): void => {
    hold(undefined);
    setDecided({ of: data, ids: [...(decided.of === data ? decided.ids : []), done] });
    if (location.hash === linkTo(list, done)) show((open[position + 1] ?? open[position - 1])?.id);
  };
  const clearShown = (): void => {
    hold(undefined);
    setDecided({ of: data, ids: rows.map((row) => row.id) });
    show(undefined);
  };
  useKeys({ j: () => step(1), k: () => step(-1), "/": () => search.current?.focus() });
  // The address names the open card, so no later arrival can take its place.
  useLayoutEffect(() => {
    if (!id && open[0] && WIDE.matches) show(open[0].id);
  }, [id, open[0]?.id]);
  useLayoutEffect(() => {
    if (id && query && !isSearching && position < 0) show(open[0]?.id);
  }, [path]);
  useLayoutEffect(() => {
    if (data && data.total > data.rows.length && position + ROWS_AHEAD >= data.rows.length) showMore();
  }, [position]);
  useLayoutEffect(() => {
    if (WIDE.matches) document.querySelector(".row[aria-current]")?.scrollIntoView({ block: "nearest" });
    else hold(undefined);
  }, [id]);

  return (
    <div class={`split ${id ? "has-card" : ""}`}>
      <section class="list" aria-label="Cards">
        <header>
          <input
            ref={search}
            type="search"
            aria-label="Search the list"
            placeholder="Search"
            value={query}
            onInput={(event) => filterBy(event.currentTarget.value)}
            onKeyDown={(event) => event.key === "Escape" && filterBy("")}
          />
          {arrived > 0 && (
            <button type="button" class="primary" onClick={() => hold(undefined)}>
              {arrived} new
            </button>
          )}
          {list === "inbox" && open.length > 1 && !isSearching && <ClearAll rows={open} onCleared={clearShown} />}
          {list !== "inbox" && (
            <a href={list === "log" ? "#/archive" : "#/log"}>{list === "log" ? "Archive" : "To review"}</a>
          )}
        </header>
        <div
          class="scroller"
          onPointerEnter={() => rows.length > 0 && hold(data && { ...data, rows })}
          onPointerLeave={(event) => event.pointerType !== "touch" && hold(undefined)}
        >
          {(!data || error) && <Pending error={error} />}
          {data && rows.length === 0 && <NoCards list={list} query={query} />}
          <Rows list={list} rows={rows} fresh={freshById} openId={id} />
          {data && data.total > data.rows.length && (
            <footer>
              <span class="muted">{plural(data.total - data.rows.length, "more card")}</span>
              {limit < MAX_ROWS && (
                <button type="button" onClick={showMore}>
                  Show more
                </button>
              )}
            </footer>
          )}
        </div>
      </section>
      {id && (
        <CardPane
          key={id}
          id={id}
          list={list}
          isListed={!query || (!isSearching && position >= 0)}
          onDecided={() => moveOn(id)}
        />
      )}
    </div>
  );
}
