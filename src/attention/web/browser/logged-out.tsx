import { Empty } from "./parts.tsx";

/** The page keeps polling, so the wanted view replaces this as soon as any tab has logged in. */
export function LoggedOut() {
  const address = new URL(".", location.href).href.replace(/\/$/, "");
  const isSpentLink = location.pathname.endsWith("/login");
  return (
    <Empty title={isSpentLink ? "This link was used already, or has expired" : "This browser is not logged in"}>
      <p>Run this in a terminal of your own, and open the link that it prints:</p>
      <p class="command">
        <code>perseus keryx login --url {address}</code>
      </p>
      <p>You need to do this only once in each browser.</p>
    </Empty>
  );
}
