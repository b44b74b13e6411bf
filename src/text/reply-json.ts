/** The JSON object or list in a model's reply, which may stand in a fence or between sentences. */
export function jsonInReply(reply: string): object | undefined {
  const between = (open: string, close: string): string =>
    reply.slice(reply.indexOf(open), reply.lastIndexOf(close) + 1);
  const spans = [between("{", "}"), between("[", "]")].sort((a, b) => b.length - a.length);
  for (const text of [reply, /```(?:json)?\n([\s\S]*?)\n```/i.exec(reply)?.[1] ?? "", ...spans]) {
    try {
      const value = JSON.parse(text);
      if (value instanceof Object) return value;
    } catch {
      // The next reading may fit.
    }
  }
  return undefined;
}
