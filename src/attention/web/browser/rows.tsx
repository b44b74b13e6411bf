import type { ListName, Row } from "../listings.ts";
import { Badges, When } from "./parts.tsx";
import { capital, graveLabels, type Label, stateLabel } from "./words.ts";

export function linkTo(list: ListName, id: string): string {
  return `#/${list === "inbox" ? "card" : list}/${id}`;
}

function headingOf(list: ListName, row: Row): string {
  if (list === "inbox") return capital(row.urgency ?? "malformed");
  if (list === "archive") return "Archive";
  return row.status === "done" ? "To review" : "Under way";
}

function labelsOf(list: ListName, row: Row): Label[] {
  if (list !== "inbox") {
    const state = stateLabel(row.status, row.fate);
    return row.regretted ? [state, ["Regretted", "bad"]] : [state];
  }
  if (row.has_run) return [["Run failed", "bad"]];
  const grave = row.risk ? graveLabels(row.risk).slice(0, 1) : [];
  return grave.length === 0 && row.group ? [[row.group, "accent"]] : grave;
}

interface Props {
  list: ListName;
  rows: Row[];
  /** The rows as last loaded. A row that is missing here is still shown in its place, so that the list does not jump. */
  fresh: ReadonlyMap<string, Row>;
  openId: string | undefined;
}

export function Rows({ list, rows, fresh, openId }: Props) {
  return [...Map.groupBy(rows, (row) => headingOf(list, row))].map(([heading, group]) => (
    <div key={heading}>
      <h2 class={`group ${heading.toLowerCase()}`}>{heading}</h2>
      <ul>
        {group.map((placed) => {
          const row = fresh.get(placed.id) ?? placed;
          return (
            <li key={row.id}>
              <a class="row" href={linkTo(list, row.id)} aria-current={row.id === openId ? "true" : undefined}>
                <strong>{row.title}</strong>
                <span class="line">{row.line || "This card cannot be read."}</span>
                <span class="meta">
                  <span>
                    {row.source} · {list === "inbox" && row.deadline && "due "}
                    <When time={(list === "inbox" && row.deadline) || row.at} />
                  </span>
                  <Badges labels={fresh.has(row.id) ? labelsOf(list, row) : [["Moved on", ""]]} />
                </span>
              </a>
            </li>
          );
        })}
      </ul>
    </div>
  ));
}
