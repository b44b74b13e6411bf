import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { WAIT_CLASS } from "../../cards/vocabulary.ts";
import type { CardView } from "../card-view.ts";
import type { ListName } from "../listings.ts";
import { call, useLoaded } from "./api.ts";
import { Decide, Malformed, Waiting } from "./decide.tsx";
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
  /** The id of the chosen option. */
  picked: string | undefined;
  pick(id: string): void;
  /** Whether a key may act on the card: it is in the results, and neither it nor another is on its way. */
  takesKeys(): boolean;
  /** Posts a decision. With `leaves`, the card goes from its list and the next one opens. */
  send<T>(action: string, body: object, notice: (reply: T) => Notice, leaves?: boolean): void;
}

/** A draft outlives a change of card, a reload and a decision that someone else made. Null is no draft. */
function useDraft(key: string): [string | null, (text: string | null) => void] {
  const [draft, setDraft] = useState(() => sessionStorage.getItem(key));
  const keep = (text: string | null): void => {
    setDraft(text);
    if (text === null) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, text);
  };
  return [draft, keep];
}

function stateOf({ is_waiting, judged, status, fate }: CardView): Label {
  if (!is_waiting) return stateLabel(status, fate);
  return judged ? [capital(judged.card.urgency), URGENCY_TONES[judged.card.urgency]] : ["Malformed", "bad"];
}

interface Props {
  id: string;
  list: ListName;
  /** False while a search hides the card, or may be about to. */
  isListed: boolean;
  onDecided(): void;
}

export function CardPane({ id, list, isListed, onDecided }: Props) {
  const shell = useShell();
  const { data: view, error } = useLoaded<CardView>(`cards/${id}`, shell.version);
  const [draft, setNote] = useDraft(`keryx-draft:${id}`);
  const [draftPick, pick] = useDraft(`keryx-pick:${id}`);
  // A card that came back starts from what was approved, so approving it again asks for the same thing.
  const earlier = view?.is_waiting ? view.last_approval : null;
  const note = draft ?? earlier?.user_feedback ?? "";
  const picked = draftPick ?? earlier?.selected_option_id;
  // The address changes before the page does.
  const takesKeys = (): boolean => isListed && !shell.isBusy && location.hash.endsWith(`/${id}`);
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

  const send: OpenCard["send"] = (action, body, notice, leaves) =>
    shell.send(async () => {
      const said = notice(await call(`tasks/${id}/${action}`, body));
      if (said.isError) return said;
      if (action === "dismiss" || Object.values(body).includes(note)) setNote(null);
      if (action === "execute") pick(null);
      if (leaves) latest.current();
      return said;
    });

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
  const isWait = view.is_waiting && card?.class === WAIT_CLASS;
  const handle = { view, note, setNote, picked, pick, takesKeys, send };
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
      {isWait && <Waiting {...handle} />}
      {judged &&
        !isWait &&
        (view.is_waiting ? <Decide {...handle} judged={judged} /> : <Review {...handle} judged={judged} />)}
      {judged && !isWait && <Grounds view={view} judged={judged} />}
      <History view={view} />
    </article>
  );
}
