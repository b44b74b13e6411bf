import { expect, test } from "bun:test";
import { replied, said, writeClaude } from "../../support/transcripts.ts";
import { useVaults } from "./support.ts";

const vault = useVaults();
const on = (day, text) => said(text).map((record) => ({ ...record, timestamp: `2026-${day}T10:00:00Z` }));

test("a topic rises when the person brings it up more than before", async () => {
  const box = vault();
  const turns = [
    on("05-01", "Postgres is slow"),
    on("05-02", "Please tune postgres"),
    on("05-16", "Please move postgres to kubernetes"),
    on("05-17", "Please check why kubernetes restarts postgres"),
  ];
  turns.forEach((turn, index) => {
    writeClaude(box, `c${index}`, [turn, replied(index > 1 ? "Try terraform." : "Done.")]);
  });
  await box.archive("export");
  const { topics, query, notes } = await box.archive("digest");
  expect([topics, query]).toEqual([[{ topic: "kubernetes", this_week: 2, earlier: 0 }], "kubernetes"]);
  expect(notes[0].note).toContain("kubernetes");
});

test("defect: a digest does not rank digests, and escapes pipes", async () => {
  const box = vault();
  box.write({
    "~/Brain/Research/Long.md": `${"Gardening in spring.\n".repeat(900)}Run ollama | tee for offline agents\n`,
    "~/Brain/Memory-Review/Excluded-Sensitive.md": "offline agents",
    "~/Brain/Research/Trend-Digest/2026-05-11.md": "offline agents",
  });
  const { path, notes } = await box.archive("digest", "offline", "agents");
  expect(notes.map(({ note }) => note)).toEqual(["Research/Long.md"]);
  const first = box.read(path);
  expect(first).toContain("| [[Research/Long]] | Run ollama \\| tee for offline agents |");
  await box.archive("digest", "offline", "agents");
  expect(box.read(path)).toBe(first);
});

test.each(["ollama", "openai-compat"])("%s embeddings rank, only once a model is named", async (provider) => {
  const box = vault();
  const requests = [];
  const fetch = async (request) => {
    const { model, input } = await request.json();
    requests.push(model);
    const embeddings = input.map((text) => (/boat|Soup/.test(text) ? [1, 0] : [1, 3]));
    return Response.json({ embeddings, data: embeddings.map((embedding, index) => ({ embedding, index })) });
  };
  await using server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch });
  const llm = `llm:\n  provider: ${provider}\n  url: ${server.url}\n`;
  box.write({ "~/Brain/a.md": "Sailing", "~/Brain/b.md": "Soup", "~/.perseus/config.yaml": llm });
  expect([(await box.archive("digest", "boat")).ranked_by, requests]).toEqual(["built-in", []]);
  box.write({ "~/.perseus/config.yaml": `${llm}archive:\n  embed_model: tiny\n` });
  expect((await box.archive("digest", "boat")).notes).toMatchObject([{ note: "b.md", score: 1 }, { score: 0.316 }]);
  expect(requests).toEqual(["tiny"]);
});

test("the best notes are found in every batch of a large vault", async () => {
  const box = vault();
  const text = (index) => (index >= 700 && index < 703 ? "Sailing a boat" : `Invoice ${index}`);
  box.write(Object.fromEntries(Array.from({ length: 1100 }, (_, index) => [`~/Brain/n${index}.md`, text(index)])));
  const { notes } = await box.archive("digest", "sailing", "--limit", "3");
  expect(notes.map(({ note }) => note).sort()).toEqual(["n700.md", "n701.md", "n702.md"]);
});

test("a note whose name speaks of a conflict is no sync-conflict copy", async () => {
  const box = vault();
  box.write({ "~/Brain/Git (merge conflicts).md": "Rebase often" });
  expect(await box.archive("digest", "rebase")).toMatchObject({
    notes: [{ note: "Git (merge conflicts).md" }],
    stderr: "",
  });
});
