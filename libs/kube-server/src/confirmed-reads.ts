// A primary that has been deposed, or that its replicas lag behind, still answers. So an answer that rests on reads alone is
// confirmed as a write is. If it cannot be, it is given with a warning, since people need to look most during an outage.
import { hasCode, messageOf } from '@flotilla/base';
import type { Reply, ResourceRequest } from './request.ts';

export async function confirmingReads(
  { ports, warnings }: ResourceRequest,
  verb: string,
  answer: () => Promise<Reply>,
): Promise<Reply> {
  const confirm = ports.objects.store.beginRead?.();
  if (!confirm) return answer();
  const confirmOrWarn = () =>
    confirm().catch((error: unknown) => void warnings.add(`this answer may be out of date: ${messageOf(error)}`));
  try {
    const reply = await answer();
    if (verb === 'get' || verb === 'list') await confirmOrWarn();
    return reply;
  } catch (error) {
    if (hasCode(error, 'NotFound', 'AlreadyExists', 'Conflict', 'Invalid')) await confirmOrWarn();
    throw error;
  }
}
