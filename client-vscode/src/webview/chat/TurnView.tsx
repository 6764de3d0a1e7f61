import { memo } from "preact/compat";
import { useEffect, useState } from "preact/hooks";

import { isLive } from "../../shared/chat";
import type { Turn } from "../../shared/messages";
import type { Run } from "../../shared/protocol";
import { Commands } from "../acting/Commands";
import { Denied, Edited, Findings, Todos } from "../acting/Lists";
import { Chip } from "../composer/Chip";
import { IconButton, Notice } from "../controls";
import { spend } from "../figures";
import { post, posting } from "../host";
import { brokeOff, causeOf, isIndexSection, isWorking, STATUS } from "../status";
import { TurnScope } from "../text/CitationLink";
import { Markdown } from "../text/Markdown";
import { Report } from "../text/Report";
import { soFar } from "../text/soFar";
import { Tour } from "../tour/Tour";
import { Calls } from "./Calls";
import type { Offers } from "./ChildCard";
import { Children } from "./Children";
import { Elapsed } from "./Elapsed";
import { RemedyButton } from "./RemedyButton";
import { SweepTable } from "./SweepTable";

interface Props extends Offers {
  turn: Turn;
  /** Nothing is running, and no new question has followed: it can be resumed, or its plan accepted. */
  canGoOn: boolean;
  verbose: boolean;
  paused: boolean;
  /** The label of the citation last opened, if it is this turn's. */
  current: string | null;
}

export const TurnView = memo(function TurnView(props: Props) {
  const { turn, verbose, paused, current, canGoOn, ...offers } = props;
  const { run } = turn;
  const working = isWorking(turn);
  const ready = soFar(run && !run.answer ? run.children : []);
  // The answer of a sweep that the user started is its table, as Markdown.
  const isTable = run !== null && run.sweeps.length > 0 && run.agent === null;
  const steps = run?.steps ?? [];
  const calls = verbose ? turn.calls : [];
  // The cards of a finished answer from the index would only repeat it.
  const hasCards = working || offers.canFollow || !run?.children.every(isIndexSection);
  return (
    <TurnScope id={turn.id} current={current}>
      <article class="turn">
        <header class="question">
          <h2>{turn.question}</h2>
          {turn.attachments.length > 0 && (
            <div class="chips">
              {turn.attachments.map((attachment) => (
                <Chip key={attachment.key} attachment={attachment} />
              ))}
            </div>
          )}
        </header>
        {turn.note && <Notice icon="info">{turn.note}</Notice>}
        {run && <Todos todos={run.todos} />}
        <Tour turn={turn.id} steps={steps} current={turn.step} canRefresh={offers.canRetry} />
        <Calls calls={calls} child={null} />
        {run && run.children.length > 0 && hasCards && (
          <Children
            turn={turn.id}
            all={run.children}
            items={run.items}
            calls={calls}
            working={working}
            paused={paused}
            offers={offers}
          />
        )}
        {run && <Commands turn={turn.id} commands={run.commands} />}
        <Mishap turn={turn} canGoOn={canGoOn} />
        {run?.sweeps.map((sweep) => (
          <SweepTable key={sweep.id} run={run} sweep={sweep} working={working} />
        ))}
        {!isTable && !steps.length && (run?.answer || turn.draft || ready.sections.length > 0) && (
          <section class="answer" aria-label="Answer" aria-busy={working}>
            {run?.answer ? (
              <Report state={run} text={run.answer} />
            ) : turn.draft ? (
              <div class="markdown">
                <Markdown text={turn.draft} />
              </div>
            ) : (
              <Report state={ready} text="" />
            )}
          </section>
        )}
        {run && (
          <>
            <Findings turn={turn.id} findings={run.findings ?? []} />
            <Edited turn={turn} run={run} canRevert={offers.canRetry} />
            <Denied denied={run.denied} />
          </>
        )}
        {canGoOn && run?.offer && <Accept turn={turn.id} agent={run.offer.agent} />}
        {run && !working && <Footer turn={turn.id} run={run} />}
      </article>
    </TurnScope>
  );
});

function Mishap({ turn: { id, run, error }, canGoOn }: Pick<Props, "turn" | "canGoOn">) {
  const resume = canGoOn && run && run.status !== "completed" && (
    <div class="choices">
      <button
        class={brokeOff(run.status) ? "button" : "button secondary"}
        title="Go on with this run. Children that finished are not run again."
        onClick={posting({ type: "retry", turn: id })}
      >
        Resume
      </button>
    </div>
  );
  if (error !== null)
    return (
      <Notice icon="error">
        {error}
        {resume}
      </Notice>
    );
  if (!run || isLive(run)) return null;
  // A run that completed has a cause if it could not be saved.
  if (run.status === "completed")
    return run.cause ? <Notice icon="warning">{run.cause}</Notice> : null;
  const { icon, word } = STATUS[run.status];
  return (
    <Notice icon={icon}>
      <b>{word}.</b> {causeOf(run)}
      {run.remedy && (
        <div class="actions">
          <RemedyButton turn={id} remedy={run.remedy} />
        </div>
      )}
      {resume}
    </Notice>
  );
}

function Accept({ turn, agent }: { turn: number; agent: string }) {
  return (
    <div class="choices">
      <button
        class="button"
        title={`Switch to ${agent}, and have it carry out this plan`}
        onClick={posting({ type: "accept", turn })}
      >
        Accept plan
      </button>
    </div>
  );
}

function Footer({ turn, run }: { turn: number; run: Run }) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => {
      setCopied(false);
    }, 1500);
    return () => {
      clearTimeout(timer);
    };
  }, [copied]);
  const copy = () => {
    post({ type: "copy", turn });
    setCopied(true);
  };
  return (
    <footer class="turn-footer">
      {run.answer && (
        <>
          <IconButton icon={copied ? "check" : "copy"} label="Copy as Markdown" onClick={copy} />
          <IconButton
            icon="save"
            label="Save as Markdown"
            onClick={posting({ type: "save", turn })}
          />
        </>
      )}
      <span class="facts" title={run.model ?? undefined}>
        <Elapsed started={run.started} ended={run.ended} ticking={false} />
        <span class="shrinks">{spend(run.usage)}</span>
      </span>
    </footer>
  );
}
