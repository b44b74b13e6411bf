import inboxStyles from "../../../templates/web/inbox.css" with { type: "text" };
import sharedStyles from "../../../templates/web/perseus.css" with { type: "text" };
import { inboxScript } from "./script.ts";

/** Our own files only. With no Trusted Types policy, the browser also refuses to parse any string as markup. */
export const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join("; ");

// Addresses are relative, so that a proxy can serve the page under a path.
const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Keryx</title>
<link rel="icon" href="assets/icon.svg">
<link rel="stylesheet" href="assets/inbox.css">
<script type="module" src="assets/inbox.js"></script>
<body><noscript>The inbox needs JavaScript. In a terminal, use <code>perseus keryx list</code>.</noscript></body>
</html>
`;

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="7" fill="#3a4bc4"/><path d="M11 8v16m11-16-8 8 8 8" fill="none" stroke="#fff" stroke-width="3.5" stroke-linecap="round" stroke-linejoin="round"/></svg>`;

export interface PageFile {
  type: string;
  text: string;
}

/** It holds no card, so it needs no login, and can itself say how to log in. */
export const SHELL: PageFile = { type: "text/html", text: PAGE };

export const FILES: ReadonlyMap<string, PageFile> = new Map([
  ["/", SHELL],
  ["/assets/inbox.js", { type: "text/javascript", text: inboxScript() }],
  ["/assets/inbox.css", { type: "text/css", text: sharedStyles + inboxStyles }],
  ["/assets/icon.svg", { type: "image/svg+xml", text: ICON }],
]);
