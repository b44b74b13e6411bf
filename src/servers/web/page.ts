import stylesheet from "../../../templates/web/perseus.css" with { type: "text" };
import { VERSION } from "../../core/version.ts";
import { CARDS, card } from "./cards.ts";
import { html } from "./html.ts";
import { type View, workspaceName } from "./view.ts";

/** It allows the stylesheet in a `<style>` element, and nothing else. */
const PAGE_POLICY = [
  "default-src 'none'",
  `style-src 'sha256-${Bun.SHA256.hash(stylesheet, "base64")}'`,
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

export async function indexPage(view: View): Promise<Response> {
  const cards = (...titles: (keyof typeof CARDS)[]) => Promise.all(titles.map((title) => card(title, view)));
  const [main, side] = await Promise.all([
    cards("Context", "Narrative"),
    cards("Checkpoint", "Tasks", "Health", "Routes"),
  ]);
  const links = Object.keys(CARDS).map((title) => html`<a href="#${title.toLowerCase()}">${title}</a>`);
  const page = html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${workspaceName(view)} · Perseus</title>
<style>${{ markup: stylesheet }}</style>
<header class="bar">
<h1><span class="brand">Perseus</span> ${workspaceName(view)}</h1>
<nav aria-label="Sections">${links}</nav>
</header>
<main class="columns">
<div class="stack">${main}</div>
<div class="stack">${side}</div>
</main>
<footer>Perseus ${VERSION} · read-only · rendered afresh on each load</footer>
</html>
`;
  return new Response(page.markup, {
    headers: { "content-type": "text/html; charset=utf-8", "content-security-policy": PAGE_POLICY },
  });
}
