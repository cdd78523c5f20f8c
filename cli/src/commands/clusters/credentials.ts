// A cluster's tokens, as `join` and `renew` put them on the control plane.
import { DEFAULT_TOKEN_LIFETIME_MS, MIN_TOKEN_LIFETIME_MS, TOKEN_LIFETIME } from '@flotilla/kinds/cluster';
import { claimsOf } from '@flotilla/kube-client';
import type { Option } from 'commander';
import { flag } from '../../command-line/flag.ts';
import { parseMilliseconds } from '../../command-line/parsers.ts';

const HOUR_MS = 3_600_000;

function asDuration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  return seconds % 3600 === 0 ? `${seconds / 3600}h` : seconds % 60 === 0 ? `${seconds / 60}m` : `${seconds}s`;
}

function parseLifetime(text: string): number {
  const lifetimeMs = parseMilliseconds(text);
  if (lifetimeMs < MIN_TOKEN_LIFETIME_MS) throw new Error('must be 10m or more');
  return lifetimeMs;
}

/** Its value is in milliseconds. */
export const tokenLifetimeFlag = (otherwise = `${DEFAULT_TOKEN_LIFETIME_MS / HOUR_MS}h`): Option =>
  flag('--token-lifetime <duration>', `how long each of its tokens lasts (default: ${otherwise})`, parseLifetime);

/** The annotations that have the executor renew a Secret's token. */
export const renewedFor = (lifetimeMs: number) => ({ [TOKEN_LIFETIME]: asDuration(lifetimeMs) });

export function noteIfCapped(token: string, lifetimeMs: number): void {
  const { issuedAt = 0, expiresAt = Infinity } = claimsOf(token);
  if (expiresAt - issuedAt > lifetimeMs - 1000) return;
  console.error(
    `note: the member caps tokens at ${asDuration(expiresAt - issuedAt)}. They are renewed while the control plane ` +
      'runs. If they expire while it is down, run flotilla renew',
  );
}
