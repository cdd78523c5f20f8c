/** A browser sends no fragment to a server, so the token is in no log. */
export const linkToConsole = (server: string, token: string | undefined): string =>
  `${server.replace(/\/$/, '')}/console/${token ? `#token=${encodeURIComponent(token)}` : ''}`;
