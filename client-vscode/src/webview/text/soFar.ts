import { isLive } from "../../shared/chat";
import type { Child, Run } from "../../shared/protocol";

/** The sections of the index's answer that are ready, in the order that they will keep. */
export function soFar(children: Child[]): Pick<Run, "sections" | "citations"> {
  const own = children.filter(({ parent, model }) => parent === null && model === null);
  const first = own.findIndex(isLive);
  const ready = own.slice(0, first < 0 ? own.length : first);
  return {
    sections: ready.flatMap(({ prompt, sections }) =>
      sections.map((section) => ({ ...section, title: section.title || prompt })),
    ),
    citations: ready.flatMap(({ citations }) => citations),
  };
}
