// One project through MCP, the language server and the web view. Times are for a request to a running server.
import { spawn } from "node:child_process";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { createProtocolConnection } from "vscode-languageserver-protocol/node";
import { BINARY, type Sandbox } from "../../../test/support/sandbox.ts";
import { replied, said, writeClaude } from "../../../test/support/transcripts.ts";
import { atTwoSizes, type Figure, measureRequest, withServer, wordSource } from "../harness.ts";

const CLIENTS = 50;
const sourceFile = (index: number): string => `src/part${index % 40}/file${index}.ts`;

function lines(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");
}

/** Usually 500 files, 100 notes, 50 skills, 30 tasks and 20 conversations. */
async function writeProject(box: Sandbox, scale: number): Promise<void> {
  const words = wordSource();
  const add = (usual: number, file: (index: number) => [path: string, text: string]): void =>
    box.write(Object.fromEntries(Array.from({ length: usual * scale }, (_, index) => file(index))));
  const skill = (name: string, about: string): [string, string] => [
    `.claude/skills/${name}/SKILL.md`,
    `---\nname: ${name}\ndescription: ${about}\n---\nSteps.\n`,
  ];
  add(500, (index) => [sourceFile(index), "export {};\n"]);
  add(100, (index) => [`.perseus/notes/n${index}.md`, index ? words(20) : "Invoices are rounded to the even cent."]);
  add(50, (index) => (index ? skill(`skill-${index}`, words(10)) : skill("migrate", "Write Postgres migrations")));
  add(30, (index) => [`tasks/task-${index + 1}.md`, `---\ntitle: Job ${words(4)}\n---\n${words(120)}\n`]);
  for (let index = 0; index < 20 * scale; index++)
    writeClaude(box, `c${index}`, [said(`Mend the sail ${words(10)}`), replied(words(20))]);
  await box.sh(`git init -q -b main && "$PERSEUS" init && git add -A && git commit -qm Start &&
    "$PERSEUS" checkpoint --task "Measure the server" && "$PERSEUS" vault reindex`);
}

async function mcp(box: Sandbox): Promise<Figure[]> {
  const transport = new StdioClientTransport({ command: BINARY, args: ["mcp", "serve"], cwd: box.cwd, env: box.env });
  const client = new Client({ name: "bench", version: "1" });
  const start = (): Promise<unknown> => client.connect(transport).then(() => client.listTools());
  try {
    const figures = [await measureRequest("MCP: start, and list the tools", start, { expect: "agora_next", runs: 1 })];
    let added = 0;
    const calls: [tool: string, expect: string, args?: () => Record<string, unknown>][] = [
      ["get_context", "Measure the server"],
      ["handoff", "Mend the sail"],
      ["recall", "even cent", () => ({ query: "how are invoices rounded?" })],
      ["suggest", "skill:migrate", () => ({ task: "write a postgres migration" })],
      ["agora_next", "task-1 "],
      ["vault_add", "Added", () => ({ text: `Berth ${added++} is dredged` })],
    ];
    for (const [tool, expect, args] of calls) {
      const call = (): Promise<unknown> => client.callTool({ name: `perseus_${tool}`, arguments: args?.() ?? {} });
      figures.push(await measureRequest(`MCP: \`${tool}\``, call, { expect, pid: transport.pid }));
    }
    return figures;
  } finally {
    await client.close();
  }
}

async function lsp(box: Sandbox, scale: number): Promise<Figure[]> {
  const server = spawn(BINARY, ["serve", "--lsp"], { cwd: box.cwd, env: box.env });
  const editor = createProtocolConnection(server.stdout, server.stdin);
  const uriOf = (path: string): string => pathToFileURL(box.path(path)).href;
  const diagnosed = (method: string, params: object): Promise<unknown> =>
    new Promise((resolve) => {
      editor.onNotification("textDocument/publishDiagnostics", resolve);
      editor.sendNotification(`textDocument/${method}`, params);
    });
  const timed = (job: string, request: () => Promise<unknown>, expect: string, runs?: number): Promise<Figure> =>
    measureRequest(`LSP: ${job}`, request, { expect, runs, pid: server.pid });
  const typing = async (job: string, path: string, text: string, expect: string): Promise<Figure> => {
    const uri = uriOf(path);
    let version = 0;
    await diagnosed("didOpen", { textDocument: { uri, languageId: "markdown", version, text } });
    const type = (): Promise<unknown> =>
      diagnosed("didChange", { textDocument: { uri, version: ++version }, contentChanges: [{ text: text + version }] });
    return timed(`diagnostics after a key in ${job}`, type, expect);
  };
  const ask = (method: string, character: number) => (): Promise<unknown> =>
    editor.sendRequest(`textDocument/${method}`, {
      textDocument: { uri: uriOf(".perseus/context.md") },
      position: { line: 1, character },
    });
  const start = (): Promise<unknown> =>
    editor.sendRequest("initialize", { processId: null, rootUri: uriOf("."), capabilities: {} });
  const source = `@perseus\n${lines(20 * scale, (index) => `@read ${sourceFile(index)}`)}@raed a\n`;
  const instructions = `${lines(50 * scale, (index) => `- Read \`${sourceFile(index)}\`.`)}See [this](gone.md).\n`;
  editor.listen();
  try {
    return [
      await timed("start", start, "hoverProvider", 1),
      await typing("a source", ".perseus/context.md", source, "@raed"),
      await typing("AGENTS.md", "AGENTS.md", instructions, "gone.md"),
      await timed("complete a path", ask("completion", "@read src/part0/".length), "file0.ts"),
      await timed("hover with a preview", ask("hover", 2), "export {}"),
    ];
  } finally {
    editor.dispose();
    server.kill();
  }
}

function webView(box: Sandbox): Promise<Figure[]> {
  return withServer(box, ["serve"], async ({ url, pid }) => {
    const figures: Figure[] = [];
    for (const path of ["/context", "/"]) {
      const get = async (): Promise<string> => {
        const response = await fetch(url + path, { proxy: false });
        if (!response.ok) throw new Error(`${path} answered ${response.status}`);
        return response.text();
      };
      const getMany = (): Promise<string[]> => Promise.all(Array.from({ length: CLIENTS }, get));
      const job = { expect: "Measure the server", pid };
      figures.push(
        await measureRequest(`\`serve\`: ${path}`, get, job),
        await measureRequest(`\`serve\`: ${path} for ${CLIENTS} clients at once`, getMany, { ...job, runs: 3 }),
      );
    }
    return figures;
  });
}

export default function suite(): Promise<Figure[]> {
  return atTwoSizes(async (box, scale) => {
    await writeProject(box, scale);
    return [...(await webView(box)), ...(await lsp(box, scale)), ...(await mcp(box))];
  });
}
