// Brings the scroll position back with the page. The browser cannot, since a page is short until its data has come.

/** More than any browser keeps of a tab's history. */
const MAX_POSITIONS = 200;
const USER_EVENTS = ['wheel', 'touchstart', 'pointerdown', 'keydown'];

/** What the history holds for each of its entries. `top` is for a reload. */
interface Entry {
  readonly id: number;
  readonly top?: number;
}

const positions = new Map<number, number>();
let current: Entry | undefined;
let holding: AbortController | undefined;

/** Scrolls there again whenever the page grows, until the user takes over. */
function hold(top: number): void {
  const { signal } = (holding = new AbortController());
  const observer = new ResizeObserver(() => scrollTo(0, top));
  observer.observe(document.body);
  signal.addEventListener('abort', () => observer.disconnect());
  for (const type of USER_EVENTS) addEventListener(type, () => holding?.abort(), { signal, passive: true });
}

/** To be called when the address has changed, before the new page is drawn. */
export function moveScroll({ startsAtTop }: { startsAtTop: boolean }): void {
  holding?.abort();
  if (current) positions.set(current.id, scrollY);
  for (const id of [...positions.keys()].slice(0, -MAX_POSITIONS)) positions.delete(id);
  const visited = history.state as Entry | null;
  current = visited ?? { id: Math.random() };
  history.replaceState({ id: current.id }, '');
  if (visited) hold(positions.get(visited.id) ?? visited.top ?? 0);
  else if (startsAtTop) scrollTo(0, 0);
}

export function manageScroll(): void {
  history.scrollRestoration = 'manual';
  addEventListener('beforeunload', () => history.replaceState({ ...current, top: scrollY }, ''));
  moveScroll({ startsAtTop: true });
}
