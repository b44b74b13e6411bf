import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { CardView } from "../card-view.ts";
import type { ListName } from "../listings.ts";
import { call, useLoaded } from "./api.ts";
import { Decide, Malformed } from "./decide.tsx";
import { Grounds, History } from "./grounds.tsx";
import { Badges, Pending, When } from "./parts.tsx";
import { Review } from "./review.tsx";
import { linkTo } from "./rows.tsx";
import { type Notice, useKeys, useShell } from "./shell.ts";
import { capital, type Label, stateLabel, URGENCY_TONES } from "./words.ts";

/** What the parts of an open card share. */
export interface OpenCard {
  view: CardView;
  note: string;
  setNote(text: string): void;
  /** Posts a decision. With `leaves`, the card goes from its list and the next one opens. */
  send<T>(action: string, body: object, notice: (reply: T) => Notice, leaves?: boolean): void;
}

/** A draft outlives a change of card, a reload and a decision that someone else made. */
function useDraft(id: string): [string, (text: string) => void] {
  const key = `keryx-draft:${id}`;
  const [draft, setDraft] = useState(() => sessionStorage.getItem(key) ?? "");
  const keep = (text: string): void => {
    setDraft(text);
    if (text) sessionStorage.setItem(key, text);
    else sessionStorage.removeItem(key);
  };
  return [draft, keep];
}

function stateOf({ is_waiting, judged, status, decided_by, outcome }: CardView): Label {
  if (!is_waiting) return stateLabel(status, decided_by, outcome !== null);
  return judged ? [capital(judged.card.urgency), URGENCY_TONES[judged.card.urgency]] : ["Malformed", "bad"];
}

export function CardPane({ id, list, onDecided }: { id: string; list: ListName; onDecided(): void }) {
  const { version, refresh, tell } = useShell();
  const { data: view, error } = useLoaded<CardView>(`cards/${id}`, version);
  const [note, setNote] = useDraft(id);
  const isSending = useRef(false);
  const latest = useRef(onDecided);
  latest.current = onDecided;
  useKeys({ f: () => document.querySelector("textarea")?.focus() });
  // A link to a card opens the list that the card is in by now.
  useLayoutEffect(() => {
    if (!view) return;
    const home = view.is_waiting ? "inbox" : view.status === "archived" ? "archive" : "log";
    if (home !== list) location.replace(linkTo(home, id));
    scrollTo(0, 0);
  }, [Boolean(view)]);

  const send: OpenCard["send"] = async (action, body, notice, leaves) => {
    if (isSending.current) return;
    isSending.current = true;
    try {
      const said = notice(await call(`tasks/${id}/${action}`, body));
      tell(said);
      if (!said.isError && Object.values(body).includes(note)) setNote("");
      if (!said.isError && leaves) latest.current();
    } catch (failure) {
      tell({ text: (failure as Error).message, isError: true });
    }
    isSending.current = false;
    refresh();
  };

  const back = (
    <a class="back" href={`#/${list}`}>
      ← Back to the list
    </a>
  );
  if (!view)
    return (
      <article class="pane card">
        {back}
        <Pending error={error} />
      </article>
    );
  const { judged } = view;
  const card = judged?.card;
  const handle = { view, note, setNote, send };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it
    <article class="pane card" aria-labelledby="card-title" tabIndex={0}>
      {back}
      <header>
        <Badges labels={[stateOf(view)]} />
        {card && (
          <span class="muted">
            {card.source} · {card.origin_descriptor} · <When time={card.created_at} />
          </span>
        )}
      </header>
      <h2 id="card-title">{card?.title ?? view.title}</h2>
      {card && <p class="text">{card.summary}</p>}
      {!judged && <Malformed {...handle} />}
      {judged && (view.is_waiting ? <Decide {...handle} judged={judged} /> : <Review {...handle} judged={judged} />)}
      {judged && <Grounds view={view} judged={judged} />}
      <History view={view} />
    </article>
  );
}
