import { join } from "node:path";
import { templateCard } from "../../../src/attention/cards/template.ts";
import { openDatabase } from "../../../src/system/database.ts";
import { launchBrowser } from "../../../test/support/browser.ts";
import type { Sandbox } from "../../../test/support/sandbox.ts";
import { findBrowser } from "../../check/ensure-browser.ts";
import { atTwoSizes, type Figure, measureRequest, type RequestJob, withServer } from "../harness.ts";
import { cardId, fillBoard } from "./attention.ts";

/** From the request until the list and the open card are drawn. */
async function pageInBrowser(box: Sandbox, job: string, link: string): Promise<Figure> {
  if (!(await findBrowser())) return { job, note: "Install Chromium to time this" };
  const browser = await launchBrowser(box.home);
  try {
    const page = await browser.newPage();
    await page.goto(link);
    const load = async (): Promise<string> => {
      await page.reload();
      await page.locator("body:has(.row) #card-title").waitFor();
      return page.content();
    };
    await page.locator(".row").first().waitFor();
    return await measureRequest(job, load, { expect: "mail", runs: 5 });
  } finally {
    await browser.close();
  }
}

async function figuresAt(box: Sandbox, scale: number): Promise<Figure[]> {
  const cards = 1000 * scale;
  const [waiting, done, last] = [cards / 5, (cards * 4) / 5, cardId(cards - 1)];
  const inbox = `\`keryx serve\` with ${cards.toLocaleString("en")} cards`;
  await fillBoard(box, cards);
  return withServer(box, ["keryx", "serve"], async ({ url, link, pid }) => {
    const authorization = `Bearer ${(await box.binary(["keryx", "login", "--token"])).stdout.trim()}`;
    const timed = (job: string, path: string, expect: string, more: Partial<RequestJob> = {}): Promise<Figure> => {
      const get = async (): Promise<string> =>
        (await fetch(`${url}/api/${path}`, { headers: { authorization }, proxy: false })).text();
      return measureRequest(`${inbox}: ${job}`, get, { expect, pid, ...more });
    };
    let made = 0;
    const addCard = (): Promise<unknown> => {
      const card = { ...templateCard("chat", "keryx-chat", 0), idempotency_key: `keryx:chat:new-${made++}` };
      box.write({ "card.json": JSON.stringify(card) });
      return box.binary(["keryx", "create-card", "card.json"]);
    };
    const afterCard = { runs: 5, before: addCard };
    const figures = [
      await pageInBrowser(box, `${inbox}: the page in a browser`, link),
      await timed("the inbox list, a fifth waiting", "cards", `"total":${waiting}`),
      await timed("the review log", "cards?list=log", `"total":${done}`),
      await timed("a waiting card", `cards/${cardId(0)}`, '"band":"trusted"'),
      await timed("a finished card", `cards/${cardId(1)}`, '"result_summary"'),
      await timed("the check for changes", "pulse", `"waiting":${waiting}`),
      await timed("the policy view", "policies", `"approved":${done}`, { runs: 3 }),
      await timed("`/api/tasks`, the server's first request", "tasks", last, { runs: 1 }),
      await timed("`/api/tasks`, unchanged", "tasks", last),
      await timed("`/api/tasks`, after a new card", "tasks", "keryx:chat:new-0", afterCard),
      await timed("the metrics view, after a new card", "activity", `"humanApprovals":${done}`, afterCard),
    ];
    const database = openDatabase(join(box.state, "keryx", "board.db"));
    database.run("UPDATE cards SET status = 'blocked'; UPDATE revision SET number = number + 1");
    database.close();
    return [...figures, await timed("the inbox list, all waiting", "cards", `"total":${cards + made}`)];
  });
}

export default function suite(): Promise<Figure[]> {
  return atTwoSizes(figuresAt);
}
