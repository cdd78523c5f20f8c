// Sends a request once, and says what the client may conclude from the answer.
import { messageOf } from '@flotilla/base';
import { Agent, request } from 'undici';
import { grpcClient } from '../../support/grpc.ts';

/** Less than a pause lasts, so that a resumed server finds requests that were given up on. */
const REQUEST_TIMEOUT_MS = 3000;

/** A 503 promises that nothing was stored. A write that may have been gets a 504. */
const outcomeOf = (code) => (code < 300 ? 'acknowledged' : code < 500 || code === 503 ? 'refused' : 'unknown');

/** The codes of a connection that was never made. */
const NOT_SENT = ['ECONNREFUSED', 'EINVAL', 'UND_ERR_CONNECT_TIMEOUT'];

const typeOf = (method, content) =>
  `application/${method !== 'PATCH' ? '' : Array.isArray(content) ? 'json-patch+' : 'merge-patch+'}json`;

export function restTransport({ name: via, server, ca, token }) {
  const dispatcher = new Agent({
    connect: { ca, timeout: REQUEST_TIMEOUT_MS },
    headersTimeout: REQUEST_TIMEOUT_MS,
    bodyTimeout: REQUEST_TIMEOUT_MS,
    // Or a connection from before a power cut could fail a request long after it.
    keepAliveMaxTimeout: 1000,
  });
  return async (method, path, content) => {
    const headers = { authorization: `Bearer ${token}`, 'content-type': typeOf(method, content) };
    try {
      const reply = await request(server + path, { method, headers, body: JSON.stringify(content), dispatcher });
      const [outcome, body] = [outcomeOf(reply.statusCode), await reply.body.json()];
      const common = { via, outcome, isInDoubt: String(reply.headers.warning).includes('may be out of date') };
      if (outcome === 'acknowledged') return { ...common, answer: 'OK', body };
      return { ...common, answer: body.reason, message: body.message };
    } catch (error) {
      const outcome = NOT_SENT.includes(error.code) ? 'refused' : 'unknown';
      return { via, outcome, answer: error.code ?? messageOf(error) };
    }
  };
}

export function scheduleTransport(address, credentials) {
  const scheduler = grpcClient('Scheduler', address, credentials);
  return (binding) =>
    scheduler.call('Schedule', { binding }, { deadline: Date.now() + REQUEST_TIMEOUT_MS }).then(
      () => ({ outcome: 'acknowledged', answer: 'OK' }),
      ({ message }) => ({ outcome: 'unknown', answer: message }),
    );
}
