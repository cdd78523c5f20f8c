import { Time } from './time.tsx';

const TIMESTAMP = /(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d))/;

/** Text from the server, which writes its times in UTC. */
export const Message = ({ text = '' }: { text: string | undefined }) => (
  <>{text.split(TIMESTAMP).map((part, at) => (at % 2 === 1 ? <Time key={at} at={part} isInSentence /> : part))}</>
);
