import type { ComponentChildren } from 'preact';
import { useEffect } from 'preact/hooks';

interface HeadingProps {
  title: string;
  lead?: ComponentChildren;
  children?: ComponentChildren;
}

/** A link up to the list that a page belongs to. */
interface Back {
  href: string;
  text: string;
}

/** The top of a page. It names the browser's tab too. */
export function Heading({ title, lead, back, children }: HeadingProps & { back?: Back }) {
  useEffect(() => {
    document.title = `${title} · Endgame Tablebase`;
  }, [title]);
  return (
    <div class="heading">
      <div>
        <h1>{title}</h1>
        {(lead || back) && (
          <p class="muted">
            {lead}
            {lead && back && ' · '}
            {back && (
              <a class="whole" href={back.href}>
                {back.text}
              </a>
            )}
          </p>
        )}
      </div>
      {children && <div class="row">{children}</div>}
    </div>
  );
}

export function Card({ title, lead, children }: HeadingProps) {
  return (
    <section class="card stack" aria-label={title}>
      <div>
        <h2>{title}</h2>
        {lead && <p class="hint">{lead}</p>}
      </div>
      {children}
    </section>
  );
}

export function Problem({ children }: { children: ComponentChildren }) {
  return children ? (
    <p class="notice problem" role="alert">
      {children}
    </p>
  ) : null;
}

export function NotFound() {
  return (
    <Heading title="No such page" lead="The link may have been cut short.">
      <a class="button primary" href="#/explore">
        Go to the board
      </a>
    </Heading>
  );
}
