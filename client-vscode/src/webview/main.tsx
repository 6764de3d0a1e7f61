import "@vscode/codicons/dist/codicon.css";
import "./styles/base.css";
import "./styles/acting.css";
import "./styles/chat.css";
import "./styles/children.css";
import "./styles/composer.css";
import "./styles/neighbourhood.css";
import "./styles/text.css";
import "./styles/sweep.css";
import "./styles/tour.css";

import { render } from "preact";

import { App } from "./App";

const root = document.getElementById("root");
if (root) render(<App />, root);
