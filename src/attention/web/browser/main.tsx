import { render } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Pulse } from "../listings.ts";
import { useLoaded } from "./api.ts";
import { Cards } from "./cards.tsx";
import { Confirm, Help } from "./dialogs.tsx";
import { LoggedOut } from "./logged-out.tsx";
import { MetricsView } from "./metrics.tsx";
import { NoticeBar } from "./notices.tsx";
import { Pending } from "./parts.tsx";
import { PolicyView } from "./policy.tsx";
import { useSender } from "./sender.ts";
import { type Notice, type Question, ShellContext, useKeys } from "./shell.ts";
import { SourcesView } from "./sources.tsx";

/** Asking Hermes starts a process. */
const POLL_MS = { embedded: 1000, hermes: 10_000 };
const NOTICE_MS = 6000;

const TABS = [
  { view: "inbox", name: "Inbox", key: "i" },
  { view: "log", name: "Review log", key: "l" },
  { view: "policy", name: "Policy", key: "p" },
  { view: "sources", name: "Sources", key: "s" },
  { view: "metrics", name: "Metrics", key: "m" },
];

function useHash(): string {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => addEventListener("hashchange", () => setHash(location.hash)), []);
  return hash;
}

function View({ view, id }: { view: string; id: string | undefined }) {
  if (view === "policy") return <PolicyView />;
  if (view === "sources") return <SourcesView />;
  if (view === "metrics") return <MetricsView period={id} />;
  const list = view === "log" || view === "archive" ? view : "inbox";
  return <Cards key={list} list={list} id={id} />;
}

function App() {
  const [, view = "inbox", id] = useHash().split("/");
  const [beat, setBeat] = useState(0);
  const [outages, setOutages] = useState(0);
  const [question, ask] = useState<Question | undefined>(undefined);
  const [notice, tell] = useState<Notice | undefined>(undefined);
  const [isHelping, setHelping] = useState(false);
  const { data: pulse, error, isLoggedOut } = useLoaded<Pulse>("pulse", beat);
  const refresh = (): void => setBeat((count) => count + 1);
  const { isSending, ...sender } = useSender(tell, refresh);
  const shell = pulse && { pulse, version: `${pulse.signature}:${outages}`, ask, tell, ...sender };
  const tab = TABS.find((each) => each.view === (view === "archive" ? "log" : view)) ?? TABS[0];
  const counts: Record<string, number | undefined> = { inbox: pulse?.waiting, log: pulse?.to_review };

  useEffect(() => {
    const timer = setInterval(refresh, POLL_MS[pulse?.board ?? "embedded"]);
    return () => clearInterval(timer);
  }, [pulse?.board]);
  useEffect(() => addEventListener("focus", refresh), []);
  // What failed to load while the server was away is loaded again when it is back.
  useEffect(() => (error ? () => setOutages((count) => count + 1) : undefined), [Boolean(error)]);
  useEffect(() => {
    document.title = `${pulse?.waiting ? `(${pulse.waiting}) ` : ""}${tab?.name} · Keryx`;
  }, [pulse?.waiting, tab]);
  useEffect(() => {
    const timer = notice?.isError ? undefined : setTimeout(() => tell(undefined), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  useKeys({
    "?": () => setHelping(true),
    ...Object.fromEntries(TABS.map((each) => [each.key, () => location.assign(`#/${each.view}`)])),
  });

  return (
    <ShellContext.Provider value={shell}>
      <header class="bar">
        <h1>
          <span class="brand">Perseus</span>Keryx {pulse?.demo && <span class="badge warn">Demo</span>}
        </h1>
        <nav aria-label="Views">
          {TABS.map((each) => (
            <a key={each.view} href={`#/${each.view}`} aria-current={each === tab ? "page" : undefined}>
              {each.name} {Boolean(counts[each.view]) && <span class="count">{counts[each.view]}</span>}
              {each.view === "sources" && Boolean(pulse?.failing_sources) && (
                <span class="count bad" role="img" aria-label="(one needs attention)">
                  !
                </span>
              )}
            </a>
          ))}
          <button type="button" class="help" aria-label="Keyboard help" onClick={() => setHelping(true)}>
            ?
          </button>
        </nav>
      </header>
      <main>
        {pulse ? <View view={view} id={id || undefined} /> : isLoggedOut ? <LoggedOut /> : <Pending error={error} />}
        <div class="notices" role="status">
          {pulse && error && <p class="error">Not live: {error}</p>}
          {isSending && <p>Sending…</p>}
          {shell && notice && <NoticeBar notice={notice} close={() => tell(undefined)} />}
        </div>
      </main>
      {question && <Confirm question={question} close={() => ask(undefined)} />}
      {isHelping && <Help close={() => setHelping(false)} />}
    </ShellContext.Provider>
  );
}

document.body.replaceChildren();
render(<App />, document.body);
