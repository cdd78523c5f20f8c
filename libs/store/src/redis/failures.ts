// What went wrong with Redis, in words for a user. Every failure goes through here, so ioredis's own words reach no client.

type FailureReason =
  | 'Unreachable'
  | 'Loading'
  | 'Busy'
  | 'MemoryFull'
  | 'DiskFailed'
  | 'ReadOnly'
  | 'TooFewReplicas'
  | 'LoginRefused'
  | 'PermissionMissing'
  | 'TooManyClients'
  | 'Unsupported'
  | 'Refused';

export interface Failure {
  readonly reason: FailureReason;
  /** A sentence about Redis, with no full stop. It has Redis's or the system's own code, to search for. */
  readonly message: string;
  /** Nothing of the command has run. */
  readonly hasNotRun: boolean;
}

type Rule = readonly [pattern: RegExp, reason: FailureReason, message: string];

/** Redis's error replies. The first that matches counts, and `$1` stands for what it captured. */
const REPLIES: readonly Rule[] = [
  [/^OOM /, 'MemoryFull', 'Redis is full (OOM): delete something, or raise its maxmemory'],
  [/^MISCONF .*No space left/, 'DiskFailed', "Redis's disk is full (MISCONF), so it takes no writes"],
  [
    /^MISCONF .*AOF(?: file| error): ([^:]+?)(?: script:|$)/,
    'DiskFailed',
    'Redis cannot write to its disk (MISCONF): $1',
  ],
  [/^MISCONF /, 'DiskFailed', 'Redis cannot save a snapshot (MISCONF), so it takes no writes. Its disk may be full'],
  [/^READONLY /, 'ReadOnly', 'Redis is a replica (READONLY), and only the primary takes writes'],
  [/^MASTERDOWN /, 'ReadOnly', 'Redis is a replica that has lost its primary (MASTERDOWN)'],
  [/^NOREPLICAS /, 'TooFewReplicas', 'Redis has fewer replicas than its min-replicas-to-write (NOREPLICAS)'],
  [/^LOADING /, 'Loading', 'Redis is loading its data (LOADING), and answers when that is done'],
  [/^BUSY /, 'Busy', 'Redis is held up by a script (BUSY), which SCRIPT KILL may end'],
  [/^WRONGPASS /, 'LoginRefused', 'Redis refuses the user name or the password (WRONGPASS)'],
  [/^NOAUTH /, 'LoginRefused', 'Redis needs a password (NOAUTH)'],
  [/^DENIED /, 'LoginRefused', 'Redis is in protected mode (DENIED), and needs a password to serve other machines'],
  [/^NOPERM lacks ((?:\+\S+ )*\+\S+)/, 'PermissionMissing', "Redis's ACL for this user lacks $1 (NOPERM)"],
  [/no permissions to run the '(\S+)' command/, 'PermissionMissing', "Redis's ACL for this user lacks +$1 (NOPERM)"],
  [/^NOPERM .*\bkeys?\b/, 'PermissionMissing', "Redis's ACL for this user lacks the keys ~{PREFIX}:* (NOPERM)"],
  [
    /^NOPERM |ACL failure|user executing the script/,
    'PermissionMissing',
    "Redis's ACL for this user lacks a right (NOPERM)",
  ],
  [/^ERR max number of clients/, 'TooManyClients', 'Redis has as many clients as its maxclients allows'],
  [/^(MOVED|ASK|CLUSTERDOWN|CROSSSLOT) /, 'Unsupported', 'Redis is in cluster mode ($1), which is not supported'],
  [/^ERR unknown command '(\w+)'/, 'Unsupported', 'Redis does not offer the command $1'],
];

export const CLOSED = 'the connection was closed';
const STOPPED = 'so it may have stopped, as it does when its disk is full. Its log says why';

/** Why there is no connection, from the error's code and message. */
const OUTAGES: readonly (readonly [pattern: RegExp, why: string])[] = [
  [/ECONNREFUSED/, `it refuses connections (ECONNREFUSED), ${STOPPED}`],
  [/(ENOTFOUND|EAI_AGAIN)/, 'its name cannot be looked up ($1)'],
  [/(EHOSTUNREACH|ENETUNREACH)/, 'there is no route to it ($1)'],
  [/ETIMEDOUT|timed out|timeout/i, 'it does not answer in time'],
];

const TLS_ERROR = /certificate|\bSSL\b|\bTLS\b|_SSL_|_TLS_|_CERT/;
const OF_SENTINEL = /sentinel (\S+) (?:because (.*)|successfully)/s;
const NOT_SENT = /^Stream isn't writeable|^Command cannot be queued/;

const filled = (message: string, [, captured = '']: RegExpExecArray) => message.replace('$1', () => captured);

function replyIn(text: string): Failure | undefined {
  for (const [pattern, reason, message] of REPLIES) {
    const match = pattern.exec(text);
    if (match) return { reason, message: filled(message, match), hasNotRun: true };
  }
  return undefined;
}

function outageIn(message: string, code = ''): string {
  for (const [pattern, why] of OUTAGES) {
    const match = pattern.exec(`${code} ${message}`);
    if (match) return filled(why, match);
  }
  return TLS_ERROR.test(`${code} ${message}`) ? `TLS failed: ${message.trim()}` : CLOSED;
}

export const unreachable = (why: string, hasNotRun = true): Failure => ({
  reason: 'Unreachable',
  message: `Redis is not reachable: ${why}`,
  hasNotRun,
});

function ofSentinel(address: string, cause: string | undefined): Failure {
  if (!cause || cause.includes('No such master')) {
    return unreachable(`the Sentinel at ${address} knows no such primary`);
  }
  const why = replyIn(cause)
    ?.message.replace(/^Redis/, 'it')
    .replace(/^it's/, 'its');
  return unreachable(
    `the Sentinel at ${address} cannot be used: ${why ?? outageIn(cause).replace(`, ${STOPPED}`, '')}`,
  );
}

export function classify(error: unknown): Failure {
  const { name, message, code }: Partial<NodeJS.ErrnoException> = error instanceof Error ? error : {};
  if (message === undefined) return unreachable(outageIn(''));
  if (name === 'ReplyError') {
    // A script that fails part of the way keeps what it has written.
    const hasNotRun = !message.includes('user_script');
    return replyIn(message) ?? { reason: 'Refused', message: `Redis answered: ${message}`, hasNotRun };
  }
  const [, sentinel, cause] = OF_SENTINEL.exec(message) ?? [];
  return sentinel ? ofSentinel(sentinel, cause) : unreachable(outageIn(message, code), NOT_SENT.test(message));
}

export const LOADING_DATA = replyIn('LOADING ') as Failure;
