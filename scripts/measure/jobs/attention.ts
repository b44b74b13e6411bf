import { join } from "node:path";
import { sealed } from "../../../src/attention/board/seal.ts";
import { executionDecision } from "../../../src/attention/cards/decisions.ts";
import { templateCard } from "../../../src/attention/cards/template.ts";
import { inTransaction, openDatabase } from "../../../src/system/database.ts";
import { BINARY, type Sandbox } from "../../../test/support/sandbox.ts";
import { atTwoSizes, type Figure, type Job, measure, wordSource } from "../harness.ts";

export function cardId(index: number): string {
  return `t_${index.toString(16).padStart(8, "0")}`;
}

/** The worst case for judging a card: all of one class, and four in five approved. Written directly, to save minutes. */
export async function fillBoard(box: Sandbox, cards: number): Promise<void> {
  const words = wordSource();
  await box.binary(["keryx", "list"]);
  const seal = JSON.parse(box.read("~/.perseus/keryx/seal.json"));
  const database = openDatabase(join(box.state, "keryx", "board.db"));
  const addCard = database.query(
    "INSERT INTO cards (id, key, status, tenant, created_by, class, decided, created_at, title, body) VALUES (?, ?, ?, 'mail', 'keryx-mail', 'mail:example', ?, ?, ?, ?)",
  );
  const addComment = database.query("INSERT INTO comments (card, author, body, created_at) VALUES (?, ?, ?, ?)");
  inTransaction(database, () => {
    for (let index = 0; index < cards; index++) {
      const card = {
        ...templateCard("mail", "keryx-mail", 0),
        idempotency_key: `keryx:mail:old-${index}`,
        title: words(7),
        summary: words(60),
      };
      const task = { id: cardId(index), body: JSON.stringify(card) };
      const [waits, at, time] = [index % 5 === 0, card.created_at, seal.since - cards + index];
      const verdict = {
        schema: "keryx.policy_decision.v1",
        selected_option_id: "act",
        disposition: "review",
        rule_id: null,
        reasons: ["no rule covers the option"],
        approved_by: "keryx-policy",
        approved_via: "policy:review",
        approved_at: at,
      };
      const outcome = {
        schema: "keryx.outcome.v1",
        executed_option_id: "act",
        result_summary: words(15),
        result_delivery: "digest",
        digest_category: null,
        changed_state: null,
        delivered_via: null,
        completed_at: at,
      };
      const documents = waits
        ? [verdict]
        : [verdict, executionDecision("act", null, "User", "keryx-web", at), { marker: "keryx:run" }, outcome];
      addCard.run(
        task.id,
        card.idempotency_key,
        waits ? "blocked" : "done",
        waits ? null : index,
        time,
        card.title,
        task.body,
      );
      for (const { author, body } of documents.map((document) => sealed(seal, task, document)))
        addComment.run(task.id, author, body, time);
    }
  });
  database.close();
}

let made = 0;

function writeNewCard(box: Sandbox): void {
  const card = { ...templateCard("mail", "keryx-mail", 0), idempotency_key: `keryx:mail:new-${made++}` };
  box.write({ "card.json": JSON.stringify(card) });
}

async function onBoard(box: Sandbox, scale: number): Promise<Figure[]> {
  const cards = 1000 * scale;
  await fillBoard(box, cards);
  const keryx = (line: string, job: Job, ...words: string[]): Figure => {
    const name = `\`keryx ${line}\` with ${cards.toLocaleString("en")} cards`;
    return measure(box, name, ["keryx", ...line.split(" "), ...words], job);
  };
  const untimed = (...args: string[]): unknown =>
    Bun.spawnSync([BINARY, "keryx", ...args], { cwd: box.cwd, env: box.env });
  const waiting = [0, 5, 10].map(cardId);
  return [
    keryx("create-card", { before: () => writeNewCard(box), expect: "confidence is trusted" }, "card.json"),
    keryx("list --status blocked", { expect: cardId(cards - 5) }),
    keryx("list --json", { expect: cardId(cards - 1) }),
    keryx("metrics", { expect: `approvals: ${(cards * 4) / 5}`, runs: 3 }),
    keryx("push", { runs: 5 }),
    keryx("dismiss --irrelevant", { before: () => waiting.map((id) => untimed("cancel", id)), runs: 5 }, ...waiting),
    keryx("cancel", { before: () => untimed("dismiss", "--irrelevant", cardId(0)), runs: 5 }, cardId(0)),
    keryx("login --token", { runs: 5 }),
    keryx("tick", { runs: 5 }),
  ];
}

export default async function suite(box: Sandbox): Promise<Figure[]> {
  const before = (): void => writeNewCard(box);
  return [
    measure(box, "`keryx validate-card`", ["keryx", "validate-card", "card.json"], { before, expect: "OK" }),
    measure(box, "`keryx create-card` on a new board", ["keryx", "create-card", "card.json"], {
      before,
      expect: '"created": true',
    }),
    ...(await atTwoSizes(onBoard)),
  ];
}
