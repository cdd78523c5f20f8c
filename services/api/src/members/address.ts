/** Where a request for this path goes. A member's endpoint may have a path of its own, which comes first. */
export function addressOn(server: string, path: string): { origin: string; path: string } {
  const { origin, pathname } = new URL(server);
  return { origin, path: pathname.replace(/\/$/, '') + path };
}
