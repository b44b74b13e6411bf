import { join } from "node:path";
import { sealed } from "../../../src/attention/board/seal.ts";
import { executionDecision } from "../../../src/attention/cards/decisions.ts";
import { templateCard } from "../../../src/attention/cards/template.ts";
import { inTransaction, openDatabase } from "../../../src/system/database.ts";
import type { Sandbox } from "../../../test/support/sandbox.ts";
import { type Figure, measure, wordSource } from "../harness.ts";

const CARDS = 10_000;

/** The worst case for judging a card: all of one class, and four in five approved. Written directly, to save minutes. */
export async function fillBoard(box: Sandbox): Promise<void> {
  const words = wordSource();
  await box.binary(["keryx", "list"]);
  const seal = JSON.parse(box.read("~/.perseus/keryx/seal.json"));
  const database = openDatabase(join(box.state, "keryx", "board.db"));
  const addCard = database.query(
    "INSERT INTO cards (id, key, status, tenant, created_by, class, decided, created_at, title, body) VALUES (?, ?, ?, 'mail', 'keryx-mail', 'mail:example', ?, ?, ?, ?)",
  );
  const addComment = database.query("INSERT INTO comments (card, author, body, created_at) VALUES (?, ?, ?, ?)");
  inTransaction(database, () => {
    for (let index = 0; index < CARDS; index++) {
      const card = {
        ...templateCard("mail", "keryx-mail", 0),
        idempotency_key: `keryx:mail:old-${index}`,
        title: words(7),
        summary: words(60),
      };
      const task = { id: `t_${index.toString(16).padStart(8, "0")}`, body: JSON.stringify(card) };
      const [waits, at, time] = [index % 5 === 0, card.created_at, seal.since - CARDS + index];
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

export default async function suite(box: Sandbox): Promise<Figure[]> {
  let made = 0;
  const before = (): void =>
    box.write({
      "card.json": JSON.stringify({
        ...templateCard("mail", "keryx-mail", 0),
        idempotency_key: `keryx:mail:new-${made++}`,
      }),
    });
  const create = ["keryx", "create-card", "card.json"];
  const figures = [
    measure(box, "`keryx validate-card`", ["keryx", "validate-card", "card.json"], { before, expect: "OK" }),
    measure(box, "`keryx create-card` on a new board", create, { before, expect: '"created": true' }),
  ];
  await fillBoard(box);
  return [
    ...figures,
    measure(box, "`keryx create-card` with 10,000 cards of its class", create, {
      before,
      expect: "confidence is trusted",
    }),
    measure(box, "`keryx list --status blocked` with 10,000 cards", ["keryx", "list", "--status", "blocked"], {
      expect: "t_0000270b",
    }),
    measure(box, "`keryx list --json` with 10,000 cards", ["keryx", "list", "--json"], { expect: "t_0000270f" }),
    measure(box, "`keryx metrics` with 10,000 cards", ["keryx", "metrics"], { expect: "approvals: 8000", runs: 3 }),
  ];
}
