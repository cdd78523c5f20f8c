// Sends a write once, and says what the client may conclude from the answer.
import { messageOf } from '@flotilla/base';
import { Agent, request } from 'undici';
import { grpcClient } from '../../support/grpc.ts';

/** Less than a pause lasts, so that a resumed server finds requests that were given up on. */
const REQUEST_TIMEOUT_MS = 3000;

/** A 503 promises that nothing was stored. A write that may have been gets a 504. */
const outcomeOf = (code) => (code < 300 ? 'acknowledged' : code < 500 || code === 503 ? 'refused' : 'unknown');

export function restTransport({ server, ca, token }) {
  const dispatcher = new Agent({
    connect: { ca, timeout: REQUEST_TIMEOUT_MS },
    headersTimeout: REQUEST_TIMEOUT_MS,
    bodyTimeout: REQUEST_TIMEOUT_MS,
  });
  return async (method, path, content) => {
    const type = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    const headers = { authorization: `Bearer ${token}`, 'content-type': type };
    try {
      const reply = await request(server + path, { method, headers, body: JSON.stringify(content), dispatcher });
      const [outcome, body] = [outcomeOf(reply.statusCode), await reply.body.json()];
      return outcome === 'acknowledged' ? { outcome, answer: 'OK', body } : { outcome, answer: body.reason };
    } catch (error) {
      return { outcome: error.code === 'ECONNREFUSED' ? 'refused' : 'unknown', answer: error.code ?? messageOf(error) };
    }
  };
}

export function scheduleTransport(port, credentials) {
  const scheduler = grpcClient('Scheduler', port, credentials);
  return (binding) =>
    scheduler.call('Schedule', { binding }, { deadline: Date.now() + REQUEST_TIMEOUT_MS }).then(
      () => ({ outcome: 'acknowledged', answer: 'OK' }),
      ({ message }) => ({ outcome: 'unknown', answer: message }),
    );
}
