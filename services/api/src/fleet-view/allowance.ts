// Bounds how much of the members' replies is in memory, for one request and for the whole replica.
import { FlotillaError } from '@flotilla/base';

const MOST_BYTES_OF_REQUEST = 64 << 20;
const MOST_BYTES_OF_REPLICA = 192 << 20;

export interface Allowance {
  /** The whole of a reply. It counts until `release`. */
  read(body: AsyncIterable<Buffer>): Promise<Buffer>;
  release(): void;
}

export function allowances(ofRequest = MOST_BYTES_OF_REQUEST, ofReplica = MOST_BYTES_OF_REPLICA): () => Allowance {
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
