import {
  type Connection,
  type Diagnostic,
  type ExecuteCommandParams,
  type InitializeParams,
  type InitializeResult,
  LSPErrorCodes,
  ResponseError,
  TextDocumentSyncKind,
} from "vscode-languageserver";
import type { Context } from "../../core/context.ts";
import { VERSION } from "../../core/version.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { redactBuiltIn } from "../../text/redaction.ts";
import { pathOfUri } from "../file-uri.ts";
import { complete } from "./completion.ts";
import { diagnose, diagnostic } from "./diagnostics.ts";
import { EDITOR_COMMANDS } from "./editor-commands.ts";
import { hover } from "./hover.ts";
import { readSource, type Source } from "./source.ts";

const FIRST_LINE = { line: 1, column: 1, length: 1 };

function masked(error: unknown): string {
  return redactBuiltIn(describeError(error));
}

/** One editor's open buffers and requests. */
export class Session {
  private readonly buffers = new Map<string, string>();
  private readonly running = new Set<Promise<unknown>>();
  private readonly connection: Connection;
  private readonly outer: Context;
  private readonly allowMutations: boolean;
  private root: string | undefined;

  constructor(connection: Connection, allowMutations: boolean, ctx: Context) {
    this.connection = connection;
    this.allowMutations = allowMutations;
    this.outer = ctx;
    connection.onInitialize((params) => this.initialize(params));
    connection.onDidOpenTextDocument(({ textDocument: { uri, text } }) => this.update(uri, text));
    connection.onDidChangeTextDocument(({ textDocument, contentChanges }) =>
      this.update(textDocument.uri, contentChanges.at(-1)?.text ?? this.buffers.get(textDocument.uri)),
    );
    connection.onDidCloseTextDocument(({ textDocument }) => this.update(textDocument.uri, undefined));
    // The saved file may be the config, or one that another buffer names.
    connection.onDidSaveTextDocument(() => {
      for (const [uri, text] of this.buffers) this.update(uri, text);
    });
    connection.onCompletion(({ textDocument, position }) =>
      this.track(async () => complete(this.source(textDocument.uri), position)),
    );
    connection.onHover(({ textDocument, position }) =>
      this.track(() => hover(this.source(textDocument.uri), position)),
    );
    connection.onExecuteCommand((params) => this.track(() => this.execute(params)));
  }

  /** Resolves when the work in hand is done. */
  async idle(): Promise<void> {
    await Promise.allSettled(this.running);
  }

  private initialize({ workspaceFolders, rootUri, rootPath }: InitializeParams): InitializeResult {
    this.root = pathOfUri(workspaceFolders?.[0]?.uri ?? rootUri ?? "") ?? rootPath ?? undefined;
    return {
      serverInfo: { name: "perseus", version: VERSION },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Full, save: true },
        completionProvider: { triggerCharacters: ["@", " ", "=", "/", '"'] },
        hoverProvider: true,
        executeCommandProvider: { commands: [...EDITOR_COMMANDS.keys()] },
      },
    };
  }

  /** A new one for each piece of work, so that config changes count at once. Stdout carries the protocol. */
  private context(): Context {
    const { cwd, stderr } = this.outer.host;
    return this.outer.derive({ host: { cwd: this.root ?? cwd, stdout: stderr } });
  }

  private source(uri: string): Source {
    return readSource(uri, this.buffers.get(uri) ?? "", this.context());
  }

  private async track<T>(work: () => Promise<T>): Promise<T> {
    const running = Promise.try(work);
    this.running.add(running);
    try {
      return await running;
    } catch (error) {
      throw new ResponseError(LSPErrorCodes.RequestFailed, masked(error));
    } finally {
      this.running.delete(running);
    }
  }

  private async diagnostics(uri: string): Promise<Diagnostic[]> {
    try {
      return await diagnose(this.source(uri));
    } catch (error) {
      return [diagnostic({ severity: "error", span: FIRST_LINE, message: masked(error) })];
    }
  }

  private update(uri: string, text: string | undefined): Promise<void> {
    if (text === undefined) this.buffers.delete(uri);
    else this.buffers.set(uri, text);
    return this.track(async () => {
      const diagnostics = text === undefined ? [] : await this.diagnostics(uri);
      if (this.buffers.get(uri) === text) await this.connection.sendDiagnostics({ uri, diagnostics });
    });
  }

  private execute({ command: name, arguments: given }: ExecuteCommandParams): Promise<object> {
    const command = EDITOR_COMMANDS.get(name);
    if (!command)
      throw new Failure(`there is no command ${name}`, { hint: `Use ${[...EDITOR_COMMANDS.keys()].join(", ")}.` });
    if (command.mutates && !this.allowMutations) {
      throw new Failure(`${name} changes stored state`, { hint: "Start the server with --allow-lsp-mutations." });
    }
    return command.run(this.context(), given?.[0], this.buffers);
  }
}
