import type { ComponentChildren } from "preact";
import { useShell } from "./shell.ts";
import { type Label, relative, sentence } from "./words.ts";

export function Badges({ labels }: { labels: Label[] }) {
  return labels.map(([text, tone]) => (
    <span key={text} class={`badge ${tone}`}>
      {text}
    </span>
  ));
}

/** An entry of a `<dl>`, left out when it has no value. */
export function Fact({ name, value }: { name: ComponentChildren; value: ComponentChildren }) {
  if (!value) return null;
  return (
    <>
      <dt>{name}</dt>
      <dd>{value}</dd>
    </>
  );
}

export function When({ time }: { time: number | string }) {
  const { now } = useShell().pulse;
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return <>{time}</>;
  return (
    <time dateTime={date.toISOString()} title={date.toString()}>
      {relative(date.getTime(), now)}
    </time>
  );
}

export function Empty({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <div class="blank">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** A placeholder for data that is still loading, or the error if loading failed. */
export function Pending({ error }: { error: string | undefined }) {
  return error ? (
    <p class="warning" role="alert">
      {sentence(error)}
    </p>
  ) : (
    <p class="loading muted">Loading…</p>
  );
}

export function Action(props: { tone?: string; shortcut?: string; run(): void; children: ComponentChildren }) {
  const { isBusy } = useShell();
  // Not `disabled`, which would drop the focus.
  return (
    <button
      type="button"
      class={props.tone}
      aria-disabled={isBusy || undefined}
      aria-keyshortcuts={props.shortcut}
      onClick={() => isBusy || props.run()}
    >
      {props.children}
    </button>
  );
}
