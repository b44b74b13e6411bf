// Sources call a command's first argument `$1`, and Claude Code calls it `$0`.

/** An awk program's fields look like arguments, and so does a price such as `$1.50`. */
const ARGUMENT = /(?<=\bawk\b[^|\n]{0,80})'[^'\n]*\{[^']*'|\$ARGUMENTS\[(\d)\]|\$(\d)(?![.,]?\d)/g;

/** Rewrites the nine arguments of a text that counts them from `from`, so that it counts them from `to`. */
export function renumbered(body: string, from: number, to: number): string {
  return body.replace(ARGUMENT, (written, indexed?: string, plain?: string) => {
    const place = indexed === undefined ? Number(plain) - from : Number(indexed);
    return place >= 0 && place < 9 ? `$${place + to}` : written;
  });
}

/** The numbers of the arguments that a text picks out, as written. */
export function argumentsIn(body: string): number[] {
  return body
    .matchAll(ARGUMENT)
    .flatMap(([, , plain]) => (plain ? [Number(plain)] : []))
    .toArray();
}
