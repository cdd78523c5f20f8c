// Node flags that change the surroundings of a `flotilla` process, and nothing in it.
const preload = (file, settings) => ['--import', `${file}?${new URLSearchParams(settings)}`];

export const clockBehindBy = (behindMs) => preload(new URL('preloads/clock.mjs', import.meta.url), { behindMs });

/** Puts right the clock of a process that was started with `clockBehindBy`. */
export async function catchUp({ pid, printed }) {
  process.kill(pid, 'SIGUSR2');
  await printed(/The clock has caught up/);
}

/** `ports` has a local port for each host name. */
export const hostsAt = (ports) => preload(new URL('preloads/hosts.mjs', import.meta.url), ports);
