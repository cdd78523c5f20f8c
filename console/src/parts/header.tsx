import { useLayoutEffect, useState } from 'preact/hooks';
import type { Replies } from '../api.ts';
import { firstPageOf, pageNamed, sectionsFor } from '../pages.tsx';
import { linkTo } from '../route.ts';

const THEME = 'flotilla-theme';

function ThemeSwitch() {
  const preferred = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const [chosen, setChosen] = useState(localStorage.getItem(THEME));
  useLayoutEffect(() => {
    if (!chosen) return;
    localStorage.setItem(THEME, chosen);
    document.documentElement.style.colorScheme = chosen;
  }, [chosen]);
  const other = (chosen ?? preferred) === 'dark' ? 'light' : 'dark';
  return (
    <button
      type="button"
      class="quiet"
      aria-label={`Switch to ${other}`}
      title={`Switch to ${other}`}
      onClick={() => setChosen(other)}
    >
      <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
        <circle cx="8" cy="8" r="6.25" fill="none" stroke="currentColor" stroke-width="1.5" />
        <path d="M8 2a6 6 0 0 1 0 12z" fill="currentColor" />
      </svg>
    </button>
  );
}

/** The fragment holds the route, so a link cannot do this by itself. */
function skipToContent(event: Event) {
  event.preventDefault();
  document.querySelector<HTMLElement>('main h1')?.focus();
}

interface Props {
  readonly page: string;
  readonly session: Replies['session'] | undefined;
  readonly isConnected: boolean;
  readonly onSignOut: () => void;
}

export function Header({ page, session, isConnected, onSignOut }: Props) {
  const current = pageNamed(page, session);
  return (
    <header class="top">
      <a class="skip" href={location.hash || '#/'} onClick={skipToContent}>
        Skip to content
      </a>
      <span class="brand">
        <img src="icon.svg" alt="" width="24" height="24" />
        Flotilla
      </span>
      <nav aria-label="Sections">
        {sectionsFor(session).map((section) => (
          <a
            key={section.title}
            href={linkTo(firstPageOf(section))}
            aria-current={Object.hasOwn(section.pages, current) ? 'page' : undefined}
          >
            {section.title}
          </a>
        ))}
      </nav>
      <span class={`pulse ${isConnected ? 'good' : 'bad'}`}>{isConnected ? 'Live' : 'Not connected'}</span>
      <span class="muted user">{session?.user}</span>
      <ThemeSwitch />
      <button type="button" class="quiet" onClick={onSignOut}>
        Sign out
      </button>
    </header>
  );
}
