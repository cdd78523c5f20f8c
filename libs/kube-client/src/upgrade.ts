/** The head of the reply with which a proxy passes on a change of protocol, for exec and port-forward. */
export const switchingProtocols = (headers: Readonly<Record<string, string | string[] | undefined>>): string =>
  [
    'HTTP/1.1 101 Switching Protocols',
    'connection: Upgrade',
    ...Object.entries(headers).map((pair) => pair.join(': ')),
    '',
    '',
  ].join('\r\n');
