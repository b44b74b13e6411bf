import type { Sandbox } from "../../../test/support/sandbox.ts";
import { replied, said, writeClaude } from "../../../test/support/transcripts.ts";
import { type Figure, measure, wordSource } from "../harness.ts";

export default async function suite(box: Sandbox): Promise<Figure[]> {
  const words = wordSource();
  const skill = (name: string, description: string): void =>
    box.write({
      [`.claude/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: ${description}\n---\nSteps.\n`,
    });
  for (let index = 0; index < 200; index++) {
    box.write({ [`src/part${index % 20}/file${index}.ts`]: words(20), [`.perseus/notes/n${index}.md`]: words(60) });
  }
  for (let index = 0; index < 50; index++) skill(`skill-${index}`, words(25));
  skill("postgres-migrations", "Write and run Postgres schema migrations");
  box.write({ ".perseus/notes/rounding.md": "Invoices are rounded to the even cent.\n" });
  writeClaude(box, "earlier", [said("Mend the login"), replied("Half done.")]);
  await box.sh('git init -q -b main && "$PERSEUS" init && git add -A && git commit -qm "Start"');
  // Each run is a new conversation, so none is spared work by the one before.
  const hook = (name: string, event: string, expect: string, input: object = {}): Figure => {
    let count = 0;
    return measure(box, name, ["hook", event, "--host", "claude-code"], {
      expect,
      get stdin() {
        return JSON.stringify({ session_id: `${name}${count++}`, cwd: box.ws, ...input });
      },
    });
  };
  return [
    hook("`hook session-start`: the starter, changes and a handoff", "session-start", "Mend the login"),
    hook("`hook prompt`: one of 51 skills", "prompt", "postgres-migrations", {
      prompt: "write a postgres schema migration",
    }),
    hook("`hook prompt`: one of 201 notes", "prompt", "even cent", { prompt: "how are invoices rounded?" }),
    hook("`hook stop`", "stop", "{}"),
    hook("`hook post-tool`", "post-tool", "{}"),
  ];
}
