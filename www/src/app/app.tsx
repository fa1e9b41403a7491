import type { FunctionComponent } from 'preact';
import { useRef } from 'preact/hooks';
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
import { link, resumeLink, route } from './route';
import { useArrival } from './scroll';
import { jobs, openingError, storage, threads } from './tablebase';

/** The link to a page that `resumes` leads to the work that was left there. */
const PAGES: { path: string; name: string; Page: FunctionComponent; resumes?: true }[] = [
  { path: 'explore', name: 'Explore', Page: ExplorePage, resumes: true },
  { path: 'endings', name: 'Endings', Page: EndingsPage },
  { path: 'train', name: 'Train', Page: TrainPage },
  { path: 'review', name: 'Review', Page: ReviewPage },
  { path: 'compose', name: 'Compose', Page: ComposePage, resumes: true },
  { path: 'tables', name: 'Tables', Page: TablesPage },
];

export function App() {
  const { page, topic, entry } = route.value;
  const Page = PAGES.find(({ path }) => path === page)?.Page ?? NotFound;

  const main = useRef<HTMLElement>(null);
  // In training every address is another exercise, whose board has to come into view.
  useArrival(main, page === 'train' ? entry : `${page}/${topic}`);

  return (
    <>
      <header class="masthead">
        <div class="wrap">
          <a class="brand" href={link('explore')}>
            <img src="./icon.svg" alt="" width={26} height={26} />
            Endgame Tablebase
          </a>
          <nav aria-label="Site">
            {PAGES.map(({ path, name, resumes }) => (
              <a
                key={path}
                href={resumes && path !== page ? resumeLink(path) : link(path)}
                aria-current={path === page ? 'page' : undefined}
              >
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
