import type { Texts } from './english.js';

const TRANSLATIONS = new Map<string, () => Promise<{ default: Texts }>>([
  ['de', () => import('./de.js')],
  ['es', () => import('./es.js')],
  ['fr', () => import('./fr.js')],
  ['ru', () => import('./ru.js')],
]);

/** The language of an element, such as `de` for `de-AT`: its own `lang`, or else that of its nearest ancestor. */
export function languageOf(element: Element): string {
  const tag = element.closest('[lang]')?.getAttribute('lang');
  if (typeof tag === 'string')
    return tag
      .trim()
      .toLowerCase()
      .replace(/[-_].*/, '');
  const root = element.getRootNode();
  return root.nodeType === Node.DOCUMENT_FRAGMENT_NODE && 'host' in root ? languageOf(root.host as Element) : 'en';
}

/** Downloads a translation. If there is none, or it cannot be loaded, the board stays in English. */
export async function loadTranslation(language: string): Promise<Texts | undefined> {
  const module = await TRANSLATIONS.get(language)?.().catch(() => undefined);
  return module?.default;
}
