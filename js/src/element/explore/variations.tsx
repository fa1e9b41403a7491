// This part of the board is loaded when its moves first have a variation or a comment.
import type { ComponentChildren } from 'preact';
import { numbered, type Wording } from '../texts/wording.js';
import type { MoveNode } from '../tree.js';
import { moveFocus, reveal } from '../view/moves.js';

interface Props {
  root: MoveNode;
  current: MoveNode | undefined;
  /** In a lesson, the moves that the visitor has added look different from the author's. */
  isLesson: boolean;
  wording: Wording;
  choose(node: MoveNode): void;
}

const comment = (text: string | undefined) =>
  text && (
    <span class="comment" part="comment">
      {text}
    </span>
  );

/** The whole tree as a book would print it, with each variation indented under the move that it replaces. */
export function Variations({ root, current, isLesson, wording, choose }: Props) {
  const tabStop = current?.move ? current : root.children[0];
  const kind = isLesson ? 'lesson' : 'line';

  const move = (node: MoveNode, withNumber: boolean) => [
    comment(node.preface),
    <button
      key={node}
      type="button"
      class={node.written && 'written'}
      part={isLesson && node.written ? 'lesson-move' : undefined}
      tabIndex={node === tabStop ? 0 : -1}
      aria-current={node === current}
      ref={node === current ? reveal : null}
      onClick={() => choose(node)}
      onKeyDown={moveFocus}
    >
      {numbered(node.parent?.fen ?? '', wording.san(node.move?.san ?? '') + (node.glyph ?? ''), withNumber)}
    </button>,
    comment(node.comment),
  ];

  function movesAfter(start: MoveNode, startsWithNumber: boolean): ComponentChildren[] {
    const parts: ComponentChildren[] = [];
    let withNumber = startsWithNumber;
    for (let [main, ...others] = start.children; main; [main, ...others] = main.children) {
      const variations = others.map((other) => (
        <div key={other} class="variation">
          {move(other, true)}
          {movesAfter(other, !!other.comment)}
        </div>
      ));
      parts.push(move(main, withNumber || !!main.preface), variations);
      withNumber = !!main.comment || others.length > 0;
    }
    return parts;
  }

  if (!root.comment && !tabStop) return null;
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for forms
    <div
      class={isLesson ? 'line tree lesson' : 'line tree'}
      part={kind}
      role="group"
      aria-label={wording.say(kind)}
      tabIndex={tabStop ? -1 : 0}
    >
      <span ref={current === root ? reveal : null} />
      {comment(root.comment)}
      {movesAfter(root, true)}
    </div>
  );
}
