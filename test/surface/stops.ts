// What the tour runs. Each stop has a sandbox of its own. A new command needs a line here, or one in `EXEMPT`.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { cardWith, policyWith, READ_ONLY, ruleWith } from "../attention/cards/inbox.ts";
import { useModelServers } from "../support/model-server.ts";
import { ROOT } from "../support/sandbox.ts";
import { installFixture, replied, said, writeClaude } from "../support/transcripts.ts";

const modelServer = useModelServers();
const SERVER = "it runs until it is stopped, and reports nothing";

export const EXEMPT = {
  hook: "it answers in the calling assistant's format, which test/hooks holds it to",
  "mcp serve": SERVER,
  "keryx serve": SERVER,
  "keryx demo": SERVER,
  "keryx schema": "it prints a JSON Schema, whose name carries its version",
};

const SKILL = "---\nname: deploy-site\ndescription: Deploy the site to staging\n---\nRun the deploy script.\n";

async function documents(tour) {
  tour.box.write({
    "package.json": '{"version":"1.0.0"}',
    "NOTES.md": "By hand.\n",
    "a.md": '@perseus\n@read "package.json" path="version" @cache ttl=60\n@read "gone.md"\n',
    "schema.yaml": "type: map\nmapping:\n  name: { type: str, required: true }\n",
    "~/.perseus/config.yaml": JSON.stringify({
      prefetch: { rules: [{ trigger: { directive: "read" }, prefetch: ['@read "schema.yaml" @cache ttl=60'] }] },
    }),
  });
  await tour.commit();
  await tour.all("init", "quickstart --force", "pack validate", "pack show", "render", "graph a.md", "prefetch a.md");
  await tour.run("render a.md --budget 1");
  await tour.all("render a.md -o NOTES.md", "restore NOTES.md --list", "restore NOTES.md");
  await tour.all("install --target claude-code,codex", "mcp config", "completions bash", "serve --generate-token");
  await tour.verdicts("check a.md", "validate package.json --schema schema.yaml", "inspect", "doctor");
  tour.box.write({ "GEMINI.md": "See [the guide](docs/guide.md).\n" });
  await tour.verdicts("verify", "watch --health");
  await tour.all("uninstall", "synthesize What? --source NOTES.md");
  tour.box.write({ ".perseus/config.yaml": "render:\n  allow_query_shell: true\n" });
  await tour.all("trust show", "trust allow", "trust deny");
}

async function synthesis(tour) {
  const cite = (quote) => ({ source_id: "src1", line_start: 1, line_end: 1, quote });
  const claims = ["Tuesday", "Sunday"].map((day) => ({ text: `On ${day}`, citations: [cite(day)] }));
  const conflicts = ["Friday", "Sunday"].map((day) => ({
    description: "The day",
    sources: [cite("Tuesday"), cite(day)],
  }));
  tour.box.write({
    "~/.perseus/config.yaml": modelServer({ claims, conflicts }).config,
    "PLAN.md": "Tuesday or Friday\n",
  });
  const ask = "synthesize When? --source PLAN.md --llm ollama --enable-generation";
  await tour.all(ask, `${ask} --consistency-mode`);
}

async function schedulers(tour) {
  for (const name of ["crontab", "systemctl", "launchctl", "schtasks"]) tour.program(name, "exit 0");
  await tour.run("init");
  for (const name of ["cron", "systemd", "launchd", "schtasks"]) {
    await tour.all(`${name} .perseus/context.md -o AGENTS.md`, `${name} uninstall .perseus/context.md -o AGENTS.md`);
  }
}

async function memory(tour) {
  await tour.commit();
  await tour.run('checkpoint --task "Read tides" --status half --next Test --notes "Decided to use UTC"');
  await tour.run('checkpoint --task "Plan berths" --status done');
  await tour.all("recover", "diff", "memory update", "memory compact", "memory show", "memory status");
  await tour.all("memory query tides", "memory federation subscribe self .", "memory federation list");
  await tour.all("memory federation pull", "memory federation unsubscribe self");
  const { id } = await tour.run('vault add "Staging is reset on Monday" --tag ops');
  await tour.all("vault search staging", `vault show ${id}`, "vault list", "vault reindex", `vault forget ${id}`);
  installFixture(tour.box, "claude-code.jsonl");
  await tour.all("sessions list", "sessions show one", "sessions search the", "recall the", "handoff");
}

async function teamwork(tour) {
  await tour.commit();
  const { id } = await tour.run('agora add "Read tides" --body "From the table" --scope small');
  await tour.all(`agora add "Plan berths" --depends-on ${id}`, "agora list", "agora next", "agora waves");
  tour.box.write({ ".perseus/context.md": `@perseus\n${"A line.\n".repeat(500)}` });
  await tour.run("health");
  await tour.commit();
  await tour.all("agora run --dry-run", "agora land", `agora claim ${id} --agent a`, `agora show ${id}`);
  await tour.all(`agora release ${id} --agent a`, `agora complete ${id}`);
  const message = await tour.run("inbox send Hello --body There --recipient b --from a");
  await tour.all("inbox list", `inbox read ${message.id}`, `inbox dismiss ${message.id}`);
}

async function suggestions(tour) {
  tour.box.write({ ".claude/skills/deploy-site/SKILL.md": SKILL, ".claude/skills/bare/SKILL.md": "No header.\n" });
  const candidates = [join(ROOT, "test/fixtures/skill-candidates/v1"), tour.box.path("~/.perseus/skill-candidates")];
  const restoreCandidate = () => cpSync(...candidates, { recursive: true });
  restoreCandidate();
  await tour.all('suggest "deploy the site"', "oracle accept latest", 'suggest "deploy again"', "oracle reject latest");
  await tour.all('suggest "deploy to staging"', 'checkpoint --task "deploy-site to staging" --status done');
  await tour.all("oracle infer-labels", "oracle outcomes", "oracle log", "oracle export", "oracle drift");
  await tour.verdicts("skills lint");
  const steps = "1. Run `app stop`\n2. Run `app rotate`\n3. Run `app start`";
  writeClaude(tour.box, "one", [said("How do I rotate the signing keys?"), replied(steps)]);
  await tour.all("skills list --all", "skills mine --dry-run", "skills reject reset-staging-data");
  restoreCandidate();
  await tour.run("skills approve reset-staging-data");
}

async function agents(tour) {
  tour.box.write({ ".claude/agents/pilot.md": "---\nname: pilot\ndescription: Guides ships in\n---\nGuide them.\n" });
  await tour.commit();
  await tour.all("agents import --from claude-code", "agents init", "agents list", "agents validate", "agents matrix");
  await tour.all("agents sync --target claude-code,codex", "agents adapter zed");
}

async function attention(tour) {
  const worker = { command: ["agent"], read_only_command: ["agent"] };
  const keryx = { collectors: [{ name: "mail", command: ["fetch-mail"] }] };
  tour.box.write({ "~/.perseus/config.yaml": JSON.stringify({ worker, keryx }) });
  tour.program("agent", "cat >/dev/null; echo Filed it.");
  tour.program("fetch-mail", `cat >/dev/null; echo '${JSON.stringify({ cards: [cardWith(99)], cursor: 1 })}'`);
  let made = 0;
  const add = async (option = {}) =>
    (await tour.run("keryx create-card -", { stdin: cardWith(++made, {}, option) })).id;
  const first = await add();
  await tour.all("keryx list", `keryx show ${first}`, `keryx execute ${first} --option file`, `keryx explain ${first}`);
  await tour.all(`keryx brief ${first}`, `keryx dismiss ${await add()} --reason Done`);
  const mistaken = await add();
  await tour.all(`keryx dismiss ${mistaken}`, `keryx cancel ${mistaken}`);
  const silent = await tour.run("keryx auto-execute -", { stdin: cardWith(++made, {}, READ_ONLY) });
  await tour.all("keryx work --once", "keryx push", "keryx digest --preview");
  await tour.all(`keryx undo ${first}`, `keryx mark-reviewed ${silent.id}`);
  await tour.all(`keryx regret ${silent.id} --kind should_have_asked`, "keryx metrics");

  const proposal = await tour.run("keryx policy propose -", { stdin: policyWith(ruleWith()) });
  const [option] = (await tour.run(`keryx show ${proposal.id}`)).action_item.options;
  await tour.all(`keryx execute ${proposal.id} --option ${option.id}`, `keryx policy apply ${proposal.id}`);
  await tour.all("keryx policy show keryx-mail", "keryx policy scan keryx-mail");
  const question = await tour.run('keryx ask "Drop it?" --choice Yes --choice No');
  await tour.all(`keryx result ${question.id}`, "keryx policy revoke keryx-mail --rule r-receipts");
  const later = { urgency: "soon", default_on_timeout: { action: "dismiss", after: "PT1M" } };
  await tour.run("keryx create-card -", { stdin: cardWith(++made, later, { blast_radius: "external" }) });
  await tour.all(
    "keryx collect mail --dry-run",
    "keryx collect mail",
    "keryx default-resolve",
    "keryx tick --work",
    "keryx delivery-targets",
    "keryx skill",
  );
  await tour.all("keryx login", "keryx login --token", "keryx logout");
  await tour.all("keryx template-card", "keryx cron-status");
  await tour.verdicts("keryx doctor", "keryx setup --dry-run");
  await tour.run("keryx validate-card -", { stdin: cardWith(0) });
  for (const kind of "card decision state policy-decision outcome policy dismissal correction".split(" ")) {
    await tour.run(`keryx validate-${kind} -`, { stdin: {}, exits: [1] });
  }
}

async function archive(tour) {
  tour.box.env.HERMES_VAULT_PATH = tour.box.path("~/Brain");
  installFixture(tour.box, "claude-code.jsonl");
  writeClaude(tour.box, "two", [said("I prefer metric units. Never deploy on Fridays.")]);
  await tour.all("archive init", "archive export", "archive index", "archive digest the", "archive status");
  await tour.all("archive consolidate", "archive review");
  const list = "~/Brain/Memory-Review/Promotion-Candidates.md";
  tour.box.write({ [list]: tour.box.read(list).replace(/^- \[ \]/m, "- [x]") });
  await tour.all("archive consolidate", "archive promote");
}

async function review(tour) {
  writeClaude(tour.box, "one", [said("I prefer metric units. Never deploy on Fridays.")]);
  await tour.all("review", "review accept d9cbd85e", "review reject 880d3caa");
}

export const STOPS = [
  review,
  archive,
  synthesis,
  documents,
  schedulers,
  memory,
  teamwork,
  suggestions,
  agents,
  attention,
];
