/** Markdown as elements. No text is ever parsed as HTML, and only known elements are made. */
import MarkdownIt, { type Token } from "markdown-it";
import { type ComponentChild, h } from "preact";

const parser = new MarkdownIt({ html: false, linkify: true });
const CONTAINERS = "p ul ol li blockquote strong em s table thead tbody tr th td".split(" ");

export function Markdown({ text }: { text: string }) {
  return <div class="markdown">{elementsOf(parser.parse(text, {}))}</div>;
}

function elementsOf(tokens: readonly Token[]): ComponentChild[] {
  const open: { token?: Token; children: ComponentChild[] }[] = [{ children: [] }];
  for (const token of tokens) {
    if (token.nesting > 0) open.push({ token, children: [] });
    else {
      const closed = token.nesting < 0 ? open.pop()! : undefined;
      open.at(-1)!.children.push(closed ? container(closed.token!, closed.children) : leaf(token));
    }
  }
  return open[0]!.children;
}

function container(token: Token, children: ComponentChild[]): ComponentChild {
  if (token.type === "link_open") return link(token.attrGet("href"), children);
  if (token.type === "heading_open") return <h3>{children}</h3>;
  if (token.hidden || !CONTAINERS.includes(token.tag)) return children;
  return h(token.tag, token.tag === "ol" ? { start: token.attrGet("start") ?? 1 } : {}, children);
}

function leaf(token: Token): ComponentChild {
  switch (token.type) {
    case "inline":
      return inline(token.children ?? []);
    case "code_inline":
      return <code>{token.content}</code>;
    case "fence":
    case "code_block":
      return <pre tabIndex={0}>{token.content}</pre>;
    case "softbreak":
      return " ";
    case "hardbreak":
    case "hr":
      return h(token.tag, {});
    case "image":
      // Loading it would tell its host who reads the item.
      return link(token.attrGet("src"), [token.content || "image"]);
    default:
      return token.content;
  }
}

function inline(tokens: Token[]): ComponentChild[] {
  const [first, ...rest] = elementsOf(tokens);
  const task = typeof first === "string" && /^\[([ xX])\] (.*)/s.exec(first);
  if (!task) return [first, ...rest];
  const isDone = task[1] !== " ";
  const box = (
    <input type="checkbox" disabled checked={isDone} aria-label={isDone ? "Done" : "Open"} />
  );
  return [box, task[2], ...rest];
}

function link(target: unknown, children: ComponentChild[]): ComponentChild {
  const href = String(target);
  if (!/^(?:https?:\/\/|mailto:)/i.test(href)) return <span title={href}>{children}</span>;
  return <a href={href} target="_blank" rel="noopener noreferrer">{children}</a>;
}
