/** Markdown as elements built from its tokens. HTML, links and images are not parsed, and so stay text. */

import markdownIt, { type MarkdownIt, type Token } from "markdown-it";
import { type ComponentChildren, h } from "preact";
import { memo } from "preact/compat";

import { labelOf } from "../../shared/chat";
import type { Citation } from "../../shared/protocol";
import { CitationLink } from "./CitationLink";
import { Code, coloured } from "./Code";
import { blockRows, highlight, languageOf, type Piece } from "./highlight";
import { NOT_READ, splitAtLabels } from "./labels";

interface Props {
  text: string;
  /** Absent while the text streams and is not yet checked. */
  citations?: Citation[];
}

const UNCHECKED: Citation[] = [];
let parser: MarkdownIt | undefined;

/** Its styles need an element of the class `markdown` around it. */
export const Markdown = memo(function Markdown({ text, citations = UNCHECKED }: Props) {
  parser ??= markdownIt({ html: false }).disable(["link", "image", "autolink", "reference"]);
  return <>{nest(parser.parse(text, {}), (token) => leaf(token, citations))}</>;
});

/** Turns opening and closing tokens into elements around whatever `draw` makes of the rest. */
function nest(
  tokens: Token[],
  draw: (token: Token, at: number) => ComponentChildren,
): ComponentChildren[] {
  const open: { token: Token; siblings: ComponentChildren[] }[] = [];
  let nodes: ComponentChildren[] = [];
  tokens.forEach((token, at) => {
    if (token.hidden) return;
    if (token.nesting === 1) {
      open.push({ token, siblings: nodes });
      nodes = [];
      return;
    }
    const parent = token.nesting === -1 ? open.pop() : undefined;
    const node = parent ? element(parent.token, nodes) : draw(token, at);
    nodes = parent?.siblings ?? nodes;
    nodes.push(node);
  });
  return nodes;
}

function element(token: Token, children: ComponentChildren[]): ComponentChildren {
  switch (token.type) {
    case "heading_open": // The question is the h2.
      return h(`h${Math.min(6, Math.max(3, token.markup.length + 1))}`, null, children);
    case "ordered_list_open":
      return <ol start={Number(token.attrGet("start") ?? 1)}>{children}</ol>;
    case "table_open":
      return (
        <div class="table">
          <table>{children}</table>
        </div>
      );
    default:
      return h(token.tag, null, children);
  }
}

function leaf(token: Token, citations: Citation[]): ComponentChildren {
  if (token.type === "inline") return inline(token.children ?? [], citations);
  if (token.type === "hr") return <hr />;
  const language = token.info.trim().split(/\s/)[0] ?? "";
  const code = token.content.replace(/\n$/, "");
  return <CodeBlock code={code} language={language} citations={citations} />;
}

function inline(given: Token[], citations: Citation[]): ComponentChildren {
  const cited = (token: Token | undefined) =>
    token?.type === "code_inline"
      ? citations.find((citation) => labelOf(citation) === token.content)
      : undefined;
  // A citation, a colon and then code quotes the cited line, if at most a remark in brackets follows.
  const start = given.findIndex((token, at) => {
    const [colon, quote, ...rest] = given.slice(at + 1);
    const isQuote = cited(token) && colon?.content === ": " && quote?.type === "code_inline";
    return isQuote && !cited(quote) && /^( \(.*\))?$/.test(rest.map((at) => at.content).join(""));
  });
  const [source, colon, quote] = start < 0 ? [] : given.slice(start);
  const quoted = cited(source);
  // The quote gets a row of its own, after the remark.
  const tokens = quote ? [...given.filter((token) => token !== quote), quote] : given;

  return nest(tokens, (token, at) => {
    const citation = cited(token);
    if (citation) return <CitationLink citation={citation} among={citations} />;
    if (quoted && token === colon) return " ";
    if (quoted && token === quote) {
      const pieces = highlight(token.content, languageOf(quoted.path)).flat();
      return (
        <code class="quote" title={token.content}>
          {coloured(pieces)}
        </code>
      );
    }
    if (token.type === "code_inline") return <code>{token.content}</code>;
    if (token.type === "softbreak") return " ";
    if (token.type === "hardbreak") return <br />;
    const marked = cited(tokens[at - 1])?.verified === false && token.content.startsWith(NOT_READ);
    return marked ? token.content.slice(NOT_READ.length) : token.content;
  });
}

interface CodeBlockProps {
  code: string;
  language: string;
  citations: Citation[];
}

const CodeBlock = memo(function CodeBlock({ code, language, citations }: CodeBlockProps) {
  const present = citations.filter((citation) => code.includes(labelOf(citation)));
  const line = (pieces: Piece[]) => {
    const parts = splitAtLabels(pieces.map(({ text }) => text).join(""), present);
    if (parts.length === 1) return coloured(pieces);
    return parts.map((part, at) =>
      typeof part === "string" ? part : <CitationLink key={at} citation={part} among={citations} />,
    );
  };
  return <Code rows={blockRows(code, language)} line={line} />;
});
