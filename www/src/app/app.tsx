import type { FunctionComponent } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { ComposePage } from '../compose/page';
import { EndingsPage } from '../endings/page';
import { ExplorePage } from '../explore/page';
import { ReviewPage } from '../review/page';
import { TablesPage } from '../tables/page';
import { TrainPage } from '../train/page';
import { Button } from '../ui/controls';
import { plural } from '../ui/format';
import { NotFound, Problem } from '../ui/page';
import { reloadOffer, worksOffline } from './offline';
import { link, route } from './route';
import { jobs, openingError, storage, threads } from './tablebase';

const PAGES: { path: string; name: string; Page: FunctionComponent }[] = [
  { path: 'explore', name: 'Explore', Page: ExplorePage },
  { path: 'endings', name: 'Endings', Page: EndingsPage },
  { path: 'train', name: 'Train', Page: TrainPage },
  { path: 'review', name: 'Review', Page: ReviewPage },
  { path: 'compose', name: 'Compose', Page: ComposePage },
  { path: 'tables', name: 'Tables', Page: TablesPage },
];

export function App() {
  const { page, topic } = route.value;
  const Page = PAGES.find(({ path }) => path === page)?.Page ?? NotFound;

  // As after a real navigation: the top of the page, and focus that is not on a vanished link.
  const main = useRef<HTMLElement>(null);
  const arrived = useRef(false);
  useEffect(() => {
    if (arrived.current) main.current?.focus({ preventScroll: true });
    arrived.current = true;
    scrollTo(0, 0);
  }, [page, topic]);

  return (
    <>
      <header class="masthead">
        <div class="wrap">
          <a class="brand" href={link('explore')}>
            <img src="./icon.svg" alt="" width={26} height={26} />
            Endgame Tablebase
          </a>
          <nav aria-label="Site">
            {PAGES.map(({ path, name }) => (
              <a key={path} href={link(path)} aria-current={path === page ? 'page' : undefined}>
                {name}
              </a>
            ))}
          </nav>
          <Activity />
        </div>
      </header>
      <main class="wrap" ref={main} tabIndex={-1}>
        <Notices />
        <Page />
      </main>
      <Footer />
    </>
  );
}

function Activity() {
  const [job] = jobs.value;
  return job ? (
    <a class="activity tag good" href={link('tables')}>
      {job.action === 'build' ? 'Building' : 'Fetching'} {job.tables[0]}
    </a>
  ) : null;
}

function Notices() {
  const offer = reloadOffer.value;
  return (
    <>
      <Problem>{openingError.value ?? storage.value?.notice}</Problem>
      {offer && (
        <div class="notice row apart" role="status">
          {offer.reason === 'update'
            ? 'A new version is ready. Your tables and progress are kept.'
            : 'Reload once, and tables are built on all your cores.'}
          <Button kind="small" onClick={offer.accept}>
            Reload
          </Button>
        </div>
      )}
    </>
  );
}

function Footer() {
  return (
    <footer>
      <div class="wrap row apart hint">
        <span>Your positions and games stay on this device. Free software under the GNU GPL, version 3 or later.</span>
        <span>
          {threads.value && plural(threads.value, 'thread')}
          {worksOffline.value && ' · Works offline'}
        </span>
      </div>
    </footer>
  );
}
