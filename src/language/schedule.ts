import { basename } from "node:path";
import type { Resource } from "../core/definitions.ts";
import { Turns } from "./turns.ts";

/** The names of the files that a directive mentions. In a command, those are the words that look like file names. */
function fileNames(resources: readonly Resource[]): string[] {
  return resources.flatMap(({ kind, value }) => {
    if (kind === "file") return [basename(value)];
    if (kind !== "shell") return [];
    const words = value.split(/[\s;|&<>()"'`=]+/).filter((word) => !word.startsWith("/dev/") && !word.includes("://"));
    return words.filter((word) => word.includes("/") || /\w\.[a-z]/i.test(word)).map((word) => basename(word));
  });
}

/**
 * Lets slow directives run side by side, up to a bound. A command may write the files it names, so directives
 * that name the same file as a command keep their source order.
 */
export class Scheduler {
  /** For the quick directives. */
  readonly turns: Turns = new Turns();
  private readonly waiting: (() => void)[] = [];
  private nextWaiting = 0;
  private readonly lastCommand = new Map<string, Promise<unknown>>();
  private readonly readers = new Map<string, Promise<unknown>[]>();

  /** `free` is how many slow directives may run at once. */
  constructor(private free: number) {}

  /** Call in source order. */
  inOrder<T>(resources: readonly Resource[], work: () => Promise<T>): Promise<T> {
    const names = fileNames(resources);
    const isCommand = resources.some(({ kind }) => kind === "shell");
    const earlier = names.flatMap((name) => [
      ...(isCommand ? (this.readers.get(name) ?? []) : []),
      ...(this.lastCommand.has(name) ? [this.lastCommand.get(name)] : []),
    ]);
    const finished = earlier.length === 0 ? work() : Promise.allSettled(earlier).then(work);
    for (const name of names) {
      if (isCommand) this.lastCommand.set(name, finished);
      if (isCommand || !this.readers.has(name)) this.readers.set(name, []);
      if (!isCommand) this.readers.get(name)?.push(finished);
    }
    return finished;
  }

  async bounded<T>(work: () => T | Promise<T>): Promise<T> {
    if (this.free > 0) this.free--;
    else await new Promise<void>((resume) => this.waiting.push(resume));
    try {
      return await work();
    } finally {
      if (this.nextWaiting < this.waiting.length) this.waiting[this.nextWaiting++]?.();
      else this.free++;
    }
  }
}
