import { latestCheckpoint } from "../../memory/checkpoints/store.ts";
import { describeError, errorCode, Failure } from "../../system/failure.ts";
import { ALL_WELL } from "../../team/health/format.ts";
import { listFindings } from "../../team/health/store.ts";
import { remarks } from "../../team/tasks/format.ts";
import { listTasks, type Task, unmetDependencies } from "../../team/tasks/store.ts";
import { oneLine, plural } from "../../text/markdown.ts";
import { formatMinute } from "../../text/time.ts";
import { type Html, html, markdownHtml } from "./html.ts";
import { narrativeBody, ROUTES } from "./routes.ts";
import { absent, type View } from "./view.ts";

const MAX_PROSE_LENGTH = 200_000;
const MAX_LINE_LENGTH = 300;
const MAX_TASKS = 12;
const MAX_FINDING_ITEMS = 5;
const PROSE_HEADING_LEVEL = 3;

type Tone = "plain" | "accent" | "good" | "warn" | "bad";

/** In the order shown. */
const TASK_TONES = new Map<string, Tone>([
  ["in_progress", "accent"],
  ["blocked", "bad"],
  ["open", "plain"],
]);

interface Contents {
  badges?: (Html | false)[];
  body: Html;
}

function badge(label: string, tone: Tone = "plain"): Html {
  return html`<span class="badge ${tone}">${label}</span>`;
}

function line(text: string, view: View): string {
  return oneLine(view.mask(text), MAX_LINE_LENGTH);
}

function more(count: number, route: string): Html | false {
  return count > 0 && html`<p class="muted">… and ${count} more in <a href=".${route}">${route}</a></p>`;
}

function prose(markdown: string, route: string): Html {
  const omitted = markdown.length - MAX_PROSE_LENGTH;
  const rest = html`<p class="muted">… and ${plural(omitted, "more character")} in <a href=".${route}">${route}</a></p>`;
  const shown = markdownHtml(markdown.slice(0, MAX_PROSE_LENGTH), PROSE_HEADING_LEVEL);
  return html`<div class="prose">${shown}</div>${omitted > 0 && rest}`;
}

async function context(view: View): Promise<Contents> {
  const { text, directives } = await view.render("reader");
  const warnings = directives.filter(({ status, holdsWarning }) => status === "warning" && !holdsWarning).length;
  return {
    badges: [
      warnings > 0 && badge(plural(warnings, "warning"), "warn"),
      badge(plural(Buffer.byteLength(text), "byte")),
    ],
    body: prose(view.mask(text), "/context"),
  };
}

function narrative(view: View): Contents {
  return { body: prose(narrativeBody(view).replace(/^<!--.*-->$/gm, ""), "/narrative") };
}

function checkpoint(view: View): Contents {
  const latest = latestCheckpoint(view.ctx);
  if (!latest) throw absent("this workspace has no checkpoint", "`perseus checkpoint` writes one.");
  const { task, status, next, notes, branch, written } = latest;
  const facts = { Status: status, Next: next, Notes: notes, Branch: branch };
  const rows = Object.entries(facts).map(([name, text]) => text && html`<dt>${name}</dt><dd>${line(text, view)}</dd>`);
  return {
    badges: [badge(formatMinute(written, view.ctx.zone))],
    body: html`<p class="lead">${line(task, view)}</p>${rows.some(Boolean) && html`<dl class="facts">${rows}</dl>`}`,
  };
}

function tasks(view: View): Contents {
  const board = listTasks(view.ctx);
  if (board.length === 0) throw absent("there are no tasks", "`perseus agora add` makes one.");
  const order = [...TASK_TONES.keys()];
  const rank = ({ status }: Task): number => (TASK_TONES.has(status) ? order.indexOf(status) : order.length);
  const unfinished = board.filter(({ status }) => status !== "completed").sort((a, b) => rank(a) - rank(b));
  const unmet = unmetDependencies(board);
  const rows = unfinished.slice(0, MAX_TASKS).map((task) => {
    const detail = line(`${task.id} · ${task.scope}${remarks(task, unmet(task), view.ctx)}`, view);
    const status = badge(line(task.status, view).replaceAll("_", " "), TASK_TONES.get(task.status));
    return html`<li><span>${line(task.title, view)}<small>${detail}</small></span>${status}</li>`;
  });
  return {
    badges: [badge(`${board.length - unfinished.length} of ${board.length} done`, rows.length > 0 ? "plain" : "good")],
    body:
      rows.length > 0
        ? html`<ul class="rows">${rows}</ul>${more(unfinished.length - MAX_TASKS, "/agora")}`
        : html`<p class="empty">Every task is completed.</p>`,
  };
}

function health(view: View): Contents {
  const findings = listFindings(view.ctx);
  if (findings.length === 0)
    return { badges: [badge("all well", "good")], body: html`<p class="empty">${ALL_WELL}</p>` };
  const sections = findings.map(({ title, items }) => {
    const bullets = items.slice(0, MAX_FINDING_ITEMS).map((item) => html`<li>${line(item, view)}</li>`);
    return html`<h3>${title}</h3><ul>${bullets}</ul>${more(items.length - MAX_FINDING_ITEMS, "/health")}`;
  });
  return {
    badges: [badge(plural(findings.length, "finding"), "warn")],
    body: html`<div class="prose">${sections}</div>`,
  };
}

function routes(): Contents {
  const rows = ROUTES.map(
    ({ paths: [path], summary }) =>
      html`<li><a href=".${path}"><code>${path}</code></a><span class="muted">${summary}</span></li>`,
  );
  return { body: html`<ul class="rows">${rows}</ul>` };
}

export const CARDS = {
  Context: context,
  Narrative: narrative,
  Checkpoint: checkpoint,
  Tasks: tasks,
  Health: health,
  Routes: routes,
};

/** A part that is missing or broken says so in its own card, and the rest of the page stands. */
async function contentsOf(title: keyof typeof CARDS, view: View): Promise<Contents> {
  try {
    return await CARDS[title](view);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const isEmpty = errorCode(error) === "ENOENT";
    const message = view.mask(describeError(error));
    const sentence = isEmpty ? message.charAt(0).toUpperCase() + message.slice(1) : message;
    const words = sentence.split("`").map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));
    return { body: html`<p class="${isEmpty ? "empty" : "warning"}">${words}</p>` };
  }
}

export async function card(title: keyof typeof CARDS, view: View): Promise<Html> {
  const { badges, body } = await contentsOf(title, view);
  const id = title.toLowerCase();
  return html`<section class="card" id="${id}" aria-labelledby="${id}-title">
<header><h2 id="${id}-title">${title}</h2>${badges}</header>
${body}
</section>`;
}
