/** Where a problem is. Lines and columns count from 1. */
export interface Place {
  file: string;
  line?: number;
  column?: number;
  length?: number;
}

export interface FailureDetails {
  place?: Place;
  /** The remedy, as a sentence. */
  hint?: string;
  /** 2 marks a usage error. */
  exitCode?: 1 | 2;
  /** Longer text that belongs under the message, such as a command's output. */
  evidence?: string;
  /** The operating system's error code, when one caused this. */
  code?: string;
}

/** An expected failure. The CLI prints it as one line, a render as an inline warning. */
export class Failure extends Error {
  readonly details: FailureDetails;

  constructor(message: string, details: FailureDetails = {}) {
    super(message);
    this.details = details;
  }
}

export function formatPlace({ file, line, column }: Place): string {
  return [file, line, line === undefined ? undefined : column].filter((part) => part !== undefined).join(":");
}

/** Place, cause and remedy on one line. */
export function describeError(error: unknown): string {
  if (!(error instanceof Failure)) return error instanceof Error ? error.message : String(error);
  const { place, hint } = error.details;
  return `${place ? `${formatPlace(place)}: ` : ""}${error.message}${hint ? `. ${hint}` : ""}`;
}

/** The result of `work`, or after an expected failure that of `handle`, if given. Any other error is a bug, and passes. */
export function catchFailure<T, U = undefined>(work: () => T, handle?: (failure: Failure) => U): T | U {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return handle?.(error) as U;
  }
}

/** For work that a command can do without: an expected failure becomes a warning that starts with `lead`. */
export function warnOnFailure<T>(ctx: { warn(text: string): void }, work: () => T, lead: string = ""): T | undefined {
  return catchFailure(work, (failure) => void ctx.warn(lead + describeError(failure)));
}

const SYSTEM_CAUSES: Record<string, [cause: string, hint: string]> = {
  ENOENT: ["not found", "Check the path."],
  ENOTDIR: ["a part of the path is not a folder", "Check the path."],
  EEXIST: ["a file is in the way", "Move it, or choose another path."],
  EISDIR: ["it is a folder", "Name a file."],
  EACCES: ["permission denied", "Check the owner and mode of the file and its folder."],
  EPERM: ["permission denied", "Check the owner and mode of the file and its folder."],
  EROFS: ["the disk is read-only", "Remount it, or choose another path."],
  ENOSPC: ["the disk is full", "Free some space and try again."],
  EDQUOT: ["the disk quota is used up", "Free some space and try again."],
  EFBIG: ["the file would pass the size limit of this process or disk", "Raise the limit and try again."],
  ELOOP: ["its symbolic links form a loop", "Remove one of the links."],
  ENAMETOOLONG: ["the name is too long", "Choose a shorter one."],
  EBUSY: ["another program holds it", "Close that program and try again."],
};

export function errorCode(error: unknown): string | undefined {
  if (error instanceof Failure) return error.details.code;
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === "string" ? code : undefined;
}

/** Words an operating-system error for a person, as in "cannot write X: the disk is full". */
export function systemFailure(verb: string, path: string, error: unknown): Failure {
  if (error instanceof Failure) return error;
  const code = errorCode(error);
  const [cause, hint] = SYSTEM_CAUSES[code ?? ""] ?? [describeError(error), undefined];
  return new Failure(`cannot ${verb} ${path}: ${cause}`, { hint, code });
}

/** The result of `work`, whose errors are worded as `systemFailure` does. */
export function tryTo<T>(verb: string, path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw systemFailure(verb, path, error);
  }
}
