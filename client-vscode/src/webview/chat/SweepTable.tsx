import { memo } from "preact/compat";
import { useState } from "preact/hooks";

import { counted } from "../../shared/chat";
import type { Citation, Item, Run, Sweep } from "../../shared/protocol";
import { useLink } from "../text/CitationLink";
import { Markdown } from "../text/Markdown";
import { exceptionsFirst, matching, NOT_EXAMINED, outcomeOf, outcomes } from "./sweepRows";

const PAGE = 50;
/** While it works, more rows would push its counts and children out of view. */
const GLIMPSE = 3;

interface Props {
  run: Run;
  sweep: Sweep;
  working: boolean;
}

/** A sweep's items and verdicts, with the exceptions first. */
export function SweepTable({ run, sweep, working }: Props) {
  const [chosen, setChosen] = useState<string | null>(null);
  const [words, setWords] = useState("");
  const [asked, setAsked] = useState(0);
  const items = run.items.filter((item) => item.sweep === sweep.id);
  const counts = run.model ? outcomes(items) : [];
  const only = counts.some(([name]) => name === chosen) ? chosen : null;
  const rows = matching(exceptionsFirst(items), only, words);
  const most = Math.max(asked, working && !only && !words ? GLIMPSE : PAGE);
  const reused = items.filter((item) => item.reused).length;
  const remarks = [
    working ? sweep.plan : "",
    run.model ? "" : "No model is set, so the items are only listed.",
    reused && !working ? `${counted(reused, "verdict")} kept from an earlier run.` : "",
    ...sweep.notes,
  ];
  const named = (outcome: string) => (working && outcome === NOT_EXAMINED ? "waiting" : outcome);
  return (
    <section class="sweep" aria-label="Sweep" aria-busy={working}>
      {run.agent && (
        <h3>
          {sweep.question} <code>{sweep.over}</code>
        </h3>
      )}
      <div class="sweep-counts" role="group" aria-label="Filter by verdict">
        {[[null, items.length] as const, ...counts].map(([name, count]) => (
          <button
            key={name}
            aria-pressed={name === only}
            onClick={() => {
              setChosen(name);
            }}
          >
            {name ? `${count.toLocaleString("en")} ${named(name)}` : counted(count, "item")}
          </button>
        ))}
      </div>
      <p class="sweep-remarks">{remarks.join(" ").trim()}</p>
      {items.length > 1 && (
        <input
          type="search"
          aria-label="Filter the items"
          placeholder="Filter by name, file or reason"
          value={words}
          onInput={(event) => {
            setWords(event.currentTarget.value);
          }}
        />
      )}
      <table>
        <tbody>
          {rows.slice(0, most).map((item) => (
            <Row key={item.id} item={item} outcome={run.model && named(outcomeOf(item))} />
          ))}
        </tbody>
      </table>
      {!rows.length && items.length > 0 && <p class="sweep-remarks">No item matches.</p>}
      {rows.length > most && (
        <button
          class="link"
          onClick={() => {
            setAsked(Math.max(PAGE, most * 4));
          }}
        >
          Show more ({(rows.length - most).toLocaleString("en")} left)
        </button>
      )}
    </section>
  );
}

const Row = memo(function Row({ item, outcome }: { item: Item; outcome: string | null }) {
  const { name, path, line, place, note, verdict, citations, unreadLines } = item;
  const remarks = [
    `${path}:${line + (place?.moved ?? 0)}`,
    note,
    unreadLines ? `${counted(unreadLines, "line")} not read` : "",
  ];
  return (
    <tr data-answer={item.answer ?? "none"}>
      {outcome && <td class="sweep-answer">{outcome}</td>}
      <td>
        {place ? <Opener place={place} name={name} /> : name}
        <div class="sweep-place">{remarks.filter(Boolean).join(" · ")}</div>
        {verdict && (
          <div class="markdown">
            <Markdown text={verdict.replace(/^\w+:? ?/, "")} citations={citations} />
          </div>
        )}
      </td>
    </tr>
  );
});

function Opener({ place, name }: { place: Citation; name: string }) {
  return (
    <a class="sweep-name" {...useLink(place)}>
      {name}
    </a>
  );
}
