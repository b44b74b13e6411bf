import { salience } from "../../search/encoder/pieces.ts";
import { countWords, stem } from "../../search/words.ts";
import { DAY_MS, formatDay, UTC } from "../../text/time.ts";

const EARLIER_WEEKS = 4;
const MIN_CONVERSATIONS = 2;
/** How many times its earlier share of conversations a topic must now have. */
const MIN_RISE = 2;
const MIN_SALIENCE = 0.8;
const MAX_TOPICS = 10;

export interface Topic {
  topic: string;
  /** Conversations in which the person used the word. */
  this_week: number;
  earlier: number;
}

/** Counts words by conversation, over the last seven days and the four weeks before them. */
export class TopicCounter {
  private readonly topics = new Map<string, Topic>();
  private readonly totals = { this_week: 0, earlier: 0 };
  private readonly weekStart: string;
  private readonly earlierStart: string;

  constructor(now: number) {
    this.weekStart = formatDay(now - 6 * DAY_MS, UTC);
    this.earlierStart = formatDay(now - (6 + 7 * EARLIER_WEEKS) * DAY_MS, UTC);
  }

  /** What the person typed in one conversation. */
  add(turns: readonly { text: string; date: string }[]): void {
    const words = { this_week: new Map<string, number>(), earlier: new Map<string, number>() };
    for (const { text, date } of turns) {
      if (date < this.earlierStart) continue;
      countWords(
        text.replace(/\[REDACTED[^\]]{0,60}\]/g, ""),
        1,
        words[date < this.weekStart ? "earlier" : "this_week"],
      );
    }
    for (const period of ["this_week", "earlier"] as const) {
      if (words[period].size > 0) this.totals[period]++;
      for (const [key, word] of new Map(Array.from(words[period].keys(), (word) => [stem(word), word]))) {
        const topic = this.topics.get(key) ?? { topic: word, this_week: 0, earlier: 0 };
        topic[period]++;
        this.topics.set(key, topic);
      }
    }
  }

  /** The largest gain in share first. */
  rising(): Topic[] {
    const share = (topic: Topic, period: "this_week" | "earlier"): number => topic[period] / (this.totals[period] || 1);
    const gain = (topic: Topic): number => share(topic, "this_week") - share(topic, "earlier");
    return [...this.topics.values()]
      .filter((t) => t.this_week >= MIN_CONVERSATIONS && share(t, "this_week") >= MIN_RISE * share(t, "earlier"))
      .filter(({ topic }) => /^\p{L}./u.test(topic) && salience(topic) >= MIN_SALIENCE)
      .sort((a, b) => gain(b) - gain(a) || (a.topic < b.topic ? -1 : 1))
      .slice(0, MAX_TOPICS);
  }
}
