import '@lichess-org/chessground/assets/chessground.base.css';
import '@lichess-org/chessground/assets/chessground.cburnett.css';
import './styles/base.css';
import './styles/layout.css';
import './styles/controls.css';
import './styles/boards.css';
import './styles/editor.css';
import './styles/charts.css';
import { render } from 'preact';
import { App } from './app/app';
import { restoreKept } from './app/kept';
import { goOffline } from './app/offline';
import { stayAwakeWhileWorking } from './app/wake-lock';
import { resumeReview } from './review/work';
import { resumeKeepingOffline } from './tables/keep-offline';

// Where storage is forbidden there is nothing to restore.
void restoreKept()
  .catch(() => {})
  .then(() => {
    resumeReview();
    resumeKeepingOffline();
    const root = document.getElementById('app');
    if (root) render(<App />, root);
  });

stayAwakeWhileWorking();
goOffline().catch((error: unknown) => console.warn('The site will not work offline.', error));
