import { expect, test } from "bun:test";

const note = (body, author = "keryx:0123456789ab:cdef") => ({ author, body });
const DISMISSAL = '{"schema":"keryx.dismissal_decision.v1"}';

function draft(item, { source = "mail", status = "blocked", title = `Item ${item}` } = {}) {
  const [key, collector] = [`keryx:${source}:${item}`, `keryx-${source}`];
  const body = JSON.stringify({ idempotency_key: key, collector, class: "reply", title });
  return { key, title, body, source, collector, class: "reply", status, comments: (id) => [note(`first on ${id}`)] };
}

/** A board may add remarks of its own, as Hermes does when it blocks. */
async function notesOn(board, id) {
  return (await board.get(id)).comments.filter(({ author }) => author.startsWith("keryx:")).map(({ body }) => body);
}

/** What every board must do. `openEmpty` gives a new, empty one. */
export function boardContract(name, openEmpty) {
  const holds = (title, body) =>
    test(`${name} board: ${title}`, async () => {
      const board = await openEmpty();
      const add = async (item, options = {}) => (await board.create(draft(item, options))).task.id;
      try {
        await body(board, add);
      } finally {
        board.close();
      }
    });

  holds("keeps a card and its first comments exactly", async (board) => {
    const wanted = draft(1, { title: "--json 'é' \"日本\"" });
    const { task, created } = await board.create(wanted);
    expect(created).toBe(true);
    expect(task).toMatchObject({
      title: wanted.title,
      body: wanted.body,
      status: "blocked",
      tenant: "mail",
      created_by: "keryx-mail",
    });
    expect((await board.get(task.id)).comments).toContainEqual({
      ...note(`first on ${task.id}`),
      created_at: expect.any(Number),
    });
    expect(await board.get("t_00000000")).toBeUndefined();
  });

  holds("a silent card is ready with its decision already on it", async (board, add) => {
    const id = await add(1, { status: "ready" });
    expect((await board.get(id)).task.status).toBe("ready");
    expect(await notesOn(board, id)).toEqual([`first on ${id}`]);
  });

  holds("a repeated key gives the card unchanged, in any status", async (board, add) => {
    const id = await add(1);
    for (const [from, to] of [
      ["blocked", "ready"],
      ["ready", "done"],
      ["done", "archived"],
    ]) {
      expect(await board.move(id, { from: [from], to })).toBe(true);
      expect(await board.create(draft(1, { title: "Other" }))).toMatchObject({
        created: false,
        task: { id, status: to, title: "Item 1" },
      });
    }
    expect(await notesOn(board, id)).toHaveLength(1);
  });

  holds("a move from the wrong status writes nothing", async (board, add) => {
    const id = await add(1);
    expect(await board.move(id, { from: ["done"], to: "archived", comments: [note("lost")] })).toBe(false);
    expect(await board.move(id, { from: ["blocked"], comments: [note("stays")] })).toBe(true);
    expect((await board.get(id)).task.status).toBe("blocked");
    expect(
      await board.move(id, { from: ["blocked"], to: "done", comments: [note("a"), note("b")], result: "Did it" }),
    ).toBe(true);
    expect((await board.get(id)).task.status).toBe("done");
    expect(await notesOn(board, id)).toEqual([`first on ${id}`, "stays", "a", "b"]);
  });

  holds("one caller claims a card, and it can come back for review", async (board, add) => {
    const id = await add(1, { status: "ready" });
    expect(await board.claim(await add(2), [])).toBe(false);
    expect((await Promise.all([board.claim(id, [note("run")]), board.claim(id, [note("run")])])).sort()).toEqual([
      false,
      true,
    ]);
    expect((await board.get(id)).task.status).toBe("running");
    expect(await board.move(id, { from: ["running"], to: "blocked" })).toBe(true);
    expect(["blocked", "triage"]).toContain((await board.get(id)).task.status);
    expect(await notesOn(board, id)).toEqual([`first on ${id}`, "run"]);
  });

  holds("listings and history include archived cards", async (board, add) => {
    const [a, b, c] = [await add(1), await add(2), await add(3, { source: "rss" })];
    await board.move(a, { from: ["blocked"], to: "archived", comments: [note(DISMISSAL)] });
    const ids = async (filter) => (await board.list(filter)).map(({ id }) => id);
    expect(await ids({})).toEqual([a, b, c]);
    expect(await ids({ statuses: ["blocked"], source: "mail" })).toEqual([b]);
    const { body } = (await board.get(b)).task;
    expect(await ids({ source: "mail", containing: body.slice(1, -1), limit: 1 })).toEqual([b]);
    expect(await ids({ containing: "%" })).toEqual([]);
    expect(await ids({ limit: 2 })).toEqual([b, c]);
    expect(await board.counts()).toEqual({ archived: 1, blocked: 2 });
    expect(await board.counts("rss")).toEqual({ blocked: 1 });
    expect(await board.threads({ statuses: ["archived"] })).toEqual([await board.get(a)]);
    expect(await board.history("keryx-mail")).toContainEqual(await board.get(a));
    expect(await board.history("keryx-mail", { class: "reply", limit: 1 })).toContainEqual(await board.get(a));
    expect(await board.history("keryx-rss")).not.toContainEqual(await board.get(a));
  });

  holds("the signature changes when the board does, and only then", async (board, add) => {
    const seen = [await board.signature()];
    const id = await add(1);
    seen.push(await board.signature());
    await board.comment(id, [note("more")]);
    seen.push(await board.signature());
    await board.move(id, { from: ["blocked"], to: "ready" });
    seen.push(await board.signature());
    expect(new Set(seen).size).toBe(4);
    await add(1);
    expect(await board.signature()).toBe(seen[3]);
  });
}
