// Who may make the server work. Any web page can send requests to it through its visitor's browser, so a browser gets
// only what is stored unless the user has allowed the page's origin.
import { isIP } from 'node:net';

export interface Allowed {
  /** As browsers write them, or `*` for all. */
  origins: readonly string[];
  /** In lower case. */
  hosts: readonly string[];
}

type Header = (name: string) => string | undefined;

/** The request asks for more than its sender may have. The message names the option that would allow it. */
export class ForbiddenError extends Error {
  constructor(
    readonly option: '--allow-origin' | '--allow-host',
    message: string | undefined,
  ) {
    super(message);
  }
}

/**
 * Throws unless the server was called by a name that no stranger controls. A site can point its own name at this
 * machine, and its page then counts as our own and can send requests that look like a program's.
 */
export function checkHost({ hostname }: URL, { hosts }: Allowed): void {
  const isAddress = isIP(hostname.replace(/^\[|\]$/g, '')) !== 0;
  if (isAddress || /(^|\.)localhost$/.test(hostname) || hosts.includes(hostname)) return;
  throw new ForbiddenError(
    '--allow-host',
    `This server does not answer to the name ${hostname}. If it is yours, start it with --allow-host ${hostname}.`,
  );
}

/**
 * Over plain http a browser sends `Sec-Fetch-Site` only to localhost, an image has no `Origin`, and a page can hide
 * its `Referer`. But no page can change `User-Agent` in a request to another origin without sending `Origin`.
 */
function isBrowser(header: Header): boolean {
  // PowerShell starts its name as browsers do.
  const isNamedSo = /^Mozilla\/(?!.*PowerShell)/.test(header('user-agent') ?? '');
  return isNamedSo || ['origin', 'sec-fetch-site', 'referer'].some((name) => header(name) !== undefined);
}

/** A page that shares our origin behind a proxy sends no `Origin`, so there its `Referer` tells. */
function originOf(url: URL, header: Header): string | undefined {
  const referer = header('referer') ?? '';
  const page = URL.canParse(referer) ? new URL(referer) : undefined;
  const isOwn = header('sec-fetch-site') === 'same-origin' || page?.host === url.host;
  return header('origin') ?? (isOwn ? page?.origin : undefined);
}

/**
 * Why the sender may start no work, or `undefined` if it may. `Sec-Fetch-Site: none` earns no trust, since a redirect
 * from a typed address keeps it, and a page can have an address prefetched with it.
 */
export function whyNoWork(url: URL, header: Header, { origins }: Allowed): string | undefined {
  if (!isBrowser(header) || origins.includes('*')) return undefined;
  const origin = originOf(url, header);
  if (origin !== undefined && origins.includes(origin)) return undefined;
  const remedy =
    origin === undefined || origin === 'null'
      ? "Ask from a program that does not call itself a browser, or from a page's script with --allow-origin set."
      : `If you trust this page, start the server with --allow-origin ${origin}.`;
  return `That answer is not stored, and a browser may start no work here. ${remedy}`;
}
