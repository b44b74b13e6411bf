import { expect, test } from "bun:test";
import { useModelServers } from "../../support/model-server.ts";
import { useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const modelServer = useModelServers();

const ADAPTIVE = `prefetch:
  adaptive:
    enabled: true
    backend: daedalus
    max_candidates: 1
    candidates:
      - {id: half, prefetch: "@list . @cache ttl=60", patterns: [deploy, rollback]}
      - {id: whole, prefetch: "@tree @cache ttl=60", patterns: [Deploy, sqlite]}
      - {id: none, prefetch: "@inbox @cache ttl=60", patterns: [rollback]}
`;

async function project(reply) {
  const { config, requests } = modelServer(reply);
  const box = sandbox({
    "~/.perseus/config.yaml": config,
    "~/.perseus/pythia_log.jsonl": '{"response":"deploy","accepted":true}\n{"response":"rollback","accepted":false}\n',
    ".perseus/config.yaml": ADAPTIVE,
    ".perseus/context.md": "@perseus\n",
  });
  await box.perseus(["checkpoint", "--task", "Move to SQLite"]);
  const prefetch = async () => JSON.parse((await box.perseus(["prefetch", "--json"])).stdout).adaptive;
  return { box, requests, prefetch };
}

const ranking = ({ results }) => results.map(({ adaptive, status }) => `${adaptive.id} ${adaptive.score} ${status}`);
const BY_PATTERNS = ["whole 1 ran", "half 0.5 skipped", "none 0 skipped"];

test("a repository's daedalus back end waits for trust, and the model only ranks", async () => {
  const { box, requests, prefetch } = await project([
    { id: "none", score: 0.9, prefetch: "@read x @cache ttl=9" },
    { id: "invented", score: 1 },
  ]);
  expect(ranking(await prefetch())).toEqual(BY_PATTERNS);
  expect(requests).toEqual([]);
  await box.perseus(["trust", "allow"]);
  const adaptive = await prefetch();
  expect(ranking(adaptive)).toEqual(["none 0.9 ran", "half 0 skipped", "whole 0 skipped"]);
  expect(adaptive.results[0].directive).toBe("@inbox");
});

test("a reply without scores falls back to patterns", async () => {
  const { box, prefetch } = await project("Warm them all.");
  await box.perseus(["trust", "allow"]);
  const adaptive = await prefetch();
  expect(adaptive).toMatchObject({
    backend: "deterministic",
    fallback_reason: "the model's reply scores no candidate",
  });
  expect(ranking(adaptive)).toEqual(BY_PATTERNS);
});
