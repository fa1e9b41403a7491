import { link, resumeLink, route } from '../app/route';
import { Heading, NotFound } from '../ui/page';
import { FlatExport } from './flat';
import { Search } from './search';
import { StudyCheck } from './study';
import { Zugzwangs } from './zugzwangs';

const TOOLS = [
  {
    path: 'study',
    name: 'Study',
    lead: 'Is a study sound? Finds cooks, and tells real duals from moves that only waste time.',
    Tool: StudyCheck,
  },
  {
    path: 'zugzwangs',
    name: 'Zugzwangs',
    lead: 'Every position of an ending in which each side would rather the other had to move.',
    Tool: Zugzwangs,
  },
  { path: 'search', name: 'Search', lead: 'Find positions by result, distance and where the men stand.', Tool: Search },
  {
    path: 'export',
    name: 'Export',
    lead: 'One value for every position of an ending, for NumPy.',
    Tool: FlatExport,
  },
];

export function ComposePage() {
  const tool = TOOLS.find(({ path }) => path === (route.value.topic || 'study'));
  if (!tool) return <NotFound />;
  return (
    <>
      <Heading title="Compose" lead={tool.lead}>
        <nav class="row" aria-label="Tools for composers">
          {TOOLS.map(({ path, name }) => (
            <a
              key={path}
              class="button"
              href={(path === tool.path ? link : resumeLink)(`compose/${path}`)}
              aria-current={path === tool.path}
            >
              {name}
            </a>
          ))}
        </nav>
      </Heading>
      <tool.Tool />
    </>
  );
}
