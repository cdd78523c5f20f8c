// Bounds what the view holds: the members' replies in memory, and the connections of its watches.
import { FlotillaError } from '@flotilla/base';

const MAX_REQUEST_BYTES = 64 << 20;
const MAX_REPLICA_BYTES = 192 << 20;
const MAX_MEMBER_WATCHES = 10_000;

export interface ReplyBudget {
  /** The whole of a reply. It counts until `release`. */
  read(body: AsyncIterable<Buffer>): Promise<Buffer>;
  release(): void;
}

export function replyBudgets(ofRequest = MAX_REQUEST_BYTES, ofReplica = MAX_REPLICA_BYTES): () => ReplyBudget {
  let total = 0;
  return () => {
    let held = 0;
    return {
      async read(body) {
        const chunks: Buffer[] = [];
        let length = 0;
        try {
          for await (const chunk of body) {
            if (held + chunk.length > ofRequest) {
              throw new FlotillaError('RequestEntityTooLarge', 'the answer is too large: ask for it in pages');
            }
            if (total + chunk.length > ofReplica) {
              throw new FlotillaError('TooManyRequests', 'the server is holding too many answers of members');
            }
            chunks.push(chunk);
            [length, held, total] = [length + chunk.length, held + chunk.length, total + chunk.length];
          }
          return Buffer.concat(chunks);
        } catch (error) {
          const freed = Math.min(length, held);
          [held, total] = [held - freed, total - freed];
          throw error;
        }
      },
      release() {
        [held, total] = [0, total - held];
      },
    };
  };
}

/** One watch of the view has a connection to each of its sources. Reserving them gives the function that frees them. */
export function watchBudget(most = MAX_MEMBER_WATCHES): (count: number) => () => void {
  let open = 0;
  return (count) => {
    if (open + count > most) {
      throw new FlotillaError('TooManyRequests', `the server would have more than ${most} watches open on members`);
    }
    open += count;
    return () => void (open -= count);
  };
}
