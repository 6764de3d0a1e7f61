import { Fragment } from "preact";

import type { Run } from "../../shared/protocol";
import { Markdown } from "./Markdown";
import { Neighbourhood } from "./Neighbourhood";

interface Props {
  state: Pick<Run, "sections" | "citations">;
  /** The whole of it as Markdown, for a report that has no sections, such as a model's. */
  text: string;
}

/** A run's answer or a child's report. */
export function Report({ state: { sections, citations }, text }: Props) {
  return (
    <div class="markdown">
      {!sections.length && <Markdown text={text} citations={citations} />}
      {sections.map(({ title, markdown, graph }, at) => (
        <Fragment key={at}>
          {title && <h3>{title}</h3>}
          {graph ? (
            <Neighbourhood graph={graph} citations={citations} />
          ) : (
            <Markdown text={markdown} citations={citations} />
          )}
        </Fragment>
      ))}
    </div>
  );
}
