import type { Outage } from '../connection.ts';
import { Time } from './time.tsx';

const CAUSES = {
  server: 'The control plane does not answer.',
  store: 'The server is running, but its store does not answer.',
};

/** The age is outside the alert, or a screen reader would announce it every second. */
export const OutageBanner = ({ outage: { of, cause, lastContact } }: { outage: Outage }) => (
  <p class="banner outage">
    <span role="alert">
      <strong>Not connected.</strong> {CAUSES[of]}
    </span>{' '}
    {cause && `${cause}. `}
    {lastContact && (
      <>
        This page is from <Time at={lastContact} />.{' '}
      </>
    )}
    It will reconnect by itself.
  </p>
);
