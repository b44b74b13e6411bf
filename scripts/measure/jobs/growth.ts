// How the hooks grow with a project's own tasks and notes, and with what other projects have left in the state folder.
import { BINARY, type Sandbox } from "../../../test/support/sandbox.ts";
import { type Figure, hookCall, measureBeside, newSandbox, type Subject, wordSource } from "../harness.ts";

const OTHERS = 15_000;
const START = { expect: "Dredge the berth" };
const PROMPT = { prompt: "when is the staging database reset?", expect: "every night" };
const STATUSES = ["open", "completed", "completed", "blocked"];

async function project(box: Sandbox, tasks: number): Promise<Sandbox> {
  const words = wordSource();
  for (let index = 1; index <= tasks; index++) {
    const fields = `id: task-${index}\ntitle: Job ${words(4)}\nstatus: ${STATUSES[index % 4]}\ndepends_on: [task-${index - 2}]`;
    box.write({ [`tasks/task-${index}-item.md`]: `---\n${fields}\nopened: 2026-05-01\n---\n${words(120)}\n` });
  }
  await box.sh(`git init -q -b main && "$PERSEUS" init && "$PERSEUS" checkpoint --task "${START.expect}" &&
    "$PERSEUS" vault add "The staging database is reset every night" --type fact &&
    "$PERSEUS" agora claim 4 --agent ada && sleep 1 && git add -A && git commit -qm Start`);
  return box;
}

/** One in ten is a fact. */
async function withNotes(box: Sandbox, notes: number): Promise<Sandbox> {
  const words = wordSource();
  for (let index = 0; index < notes; index++) {
    const type = index % 10 === 0 ? "fact" : "decision";
    box.write({
      [`~/.perseus/memory/vault/own-${index}.md`]: `---\ntype: ${type}\n---\nService ${index} uses ${words(4)}.\n`,
    });
  }
  await project(box, 100);
  Bun.spawnSync([BINARY, "vault", "reindex"], { cwd: box.cwd, env: box.env });
  return box;
}

function addOthersCheckpoint(box: Sandbox, index: number): void {
  const written = new Date(Date.now() - (index + 60) * 60_000).toISOString().slice(0, 19);
  const record = `task: Errand ${index}\nversion: 1\nworkspace: /elsewhere/${index % 500}\nwritten: '${written}+00:00'\n`;
  box.write({
    [`~/.perseus/checkpoints/${written.slice(0, 16).replace(":", "")}-${index.toString(16).padStart(8, "0")}.yaml`]:
      record,
  });
}

function crowd(box: Sandbox): Sandbox {
  const log: string[] = [];
  for (let index = 0; index < OTHERS; index++) {
    const timestamp = new Date(Date.now() - (OTHERS - index) * 60_000).toISOString();
    const entry = {
      version: 1,
      timestamp,
      task: `Errand ${index}`,
      response: "skill:errands",
      accepted: index % 10 === 0 || null,
    };
    log.push(`${JSON.stringify({ ...entry, workspace: `/elsewhere/${index % 500}` })}\n`);
    addOthersCheckpoint(box, index);
    box.write({
      [`~/.perseus/memory/vault/other-${index}.md`]: `---\nschema: 2\nid: other-${index}\ntype: fact\nrepository: git-${String(index % 100).padStart(16, "0")}\n---\nService ${index} has its own branch.\n`,
      [`~/.perseus/inbox/${String(index % 500).padStart(16, "0")}/${index}.yaml`]: `subject: Errand ${index}\n`,
    });
  }
  box.write({ "~/.perseus/pythia_log.jsonl": log.join("") });
  return box;
}

export default async function suite(box: Sandbox): Promise<Figure[]> {
  const small = await project(box, 100);
  const large = await project(newSandbox(), 5000);
  const crowded = await project(crowd(newSandbox()), 100);
  const [fewNotes, manyNotes] = [await withNotes(newSandbox(), 100), await withNotes(newSandbox(), 10_000)];
  const tasks = { subject: large, base: small, baseName: "with 100" };
  const notes = { subject: manyNotes, base: fewNotes, baseName: "with 100" };
  const neighbours = { subject: crowded, base: small, baseName: "alone" };
  const beside = (
    name: string,
    { subject, base, baseName }: typeof tasks,
    event: string,
    job: Parameters<typeof hookCall>[2],
  ): Figure =>
    measureBeside(
      `\`hook ${event}\`: ${name}`,
      hookCall(subject, event, job),
      hookCall(base, event, { ...job, before: undefined }),
      baseName,
    );
  const others = "beside 15,000 each of other projects' notes, checkpoints, messages and suggestions";
  const checkpoint = (box: Sandbox): Subject => ({ box, argv: [BINARY, "checkpoint", "--task", START.expect] });
  let added = OTHERS;
  return [
    beside("5,000 tasks", tasks, "session-start", START),
    beside("5,000 tasks, one just edited", tasks, "session-start", {
      ...START,
      before() {
        large.write({ "tasks/task-8-item.md": `# Job ${added++}\n` });
        Bun.sleepSync(30);
      },
    }),
    beside("5,000 tasks", tasks, "prompt", PROMPT),
    beside("10,000 notes", notes, "session-start", START),
    beside("10,000 notes", notes, "prompt", PROMPT),
    beside(others, neighbours, "session-start", START),
    beside(others, neighbours, "prompt", PROMPT),
    beside("the same, after another project's checkpoint", neighbours, "session-start", {
      ...START,
      before() {
        addOthersCheckpoint(crowded, added++);
        Bun.sleepSync(30);
      },
    }),
    measureBeside("`checkpoint`: beside the same", checkpoint(crowded), checkpoint(small), "alone"),
  ];
}
