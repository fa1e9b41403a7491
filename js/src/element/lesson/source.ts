const SCRIPT = ':scope > script[type="application/x-chess-pgn"]';

/**
 * The element's own text, if that is a PGN. Other text is a caption, which the board shows under its panel.
 * A board with a `fen` may have a caption such as "1. Kd2 wins", so there a PGN must start with a tag.
 */
export function bareText(element: Element): string | undefined {
  const nodes = [...element.childNodes].filter(
    (node) => node.nodeType !== Node.COMMENT_NODE && !(node as Element).slot,
  );
  const start = nodes.find((node) => node.textContent?.trim());
  const isPgn = element.hasAttribute('fen') ? /^\s*\[\w+\s+"/ : /^\s*(\[|\{|\d+\.)/;
  if (start?.nodeType !== Node.TEXT_NODE || !isPgn.test(start.textContent ?? '')) return undefined;
  return nodes.map((node) => node.textContent).join('');
}

/** The PGN inside the element: that of a `<script>` child, in which HTML leaves `<` and `&` alone, or its own text. */
export const innerPgn = (element: Element): string | undefined =>
  element.querySelector(SCRIPT)?.textContent ?? bareText(element);
