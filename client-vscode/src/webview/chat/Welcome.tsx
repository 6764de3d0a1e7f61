/** What stands in for a chat: the first lesson, or the need for a folder. */

import { Icon } from "../controls";
import { posting } from "../host";

const EXAMPLES = ["How is configuration loaded?", "Where are errors handled?", "Who calls @"];

interface WelcomeProps {
  hasModel: boolean;
  onPick: (question: string) => void;
}

export function Welcome({ hasModel, onPick }: WelcomeProps) {
  return (
    <main class="welcome">
      <Icon name="compass" />
      <h1>Ask about this code</h1>
      <p>Outrider explores it in parallel and links its answer to the lines that it read.</p>
      <button class="button" onClick={posting({ type: "tour" })}>
        Take a tour
      </button>
      <div class="examples" role="group" aria-label="Examples">
        {EXAMPLES.map((example) => (
          <button
            key={example}
            onClick={() => {
              onPick(example);
            }}
          >
            <Icon name={example.endsWith("@") ? "references" : "search"} />
            {example.replace("@", "@…")}
          </button>
        ))}
      </div>
      <p>
        Or right-click a name in the editor and pick <b>Explore This Symbol</b>.
      </p>
      {!hasModel && (
        <p>
          With no model, answers come straight from the code index.{" "}
          <button class="link" onClick={posting({ type: "chooseModel" })}>
            Add a model
          </button>{" "}
          for explanations.
        </p>
      )}
    </main>
  );
}

export function NoFolder() {
  return (
    <main class="welcome">
      <Icon name="folder-opened" />
      <h1>No folder is open</h1>
      <p>Outrider answers questions about the code in a folder.</p>
      <button class="button" onClick={posting({ type: "openFolder" })}>
        Open Folder
      </button>
    </main>
  );
}
