import { Fifo } from './fifo.ts';

/** Keys in flows that take turns. Each flow's keys are in order of arrival. */
export class RoundRobin {
  readonly #flows = new Map<string, Fifo>();
  readonly #turns = new Fifo();
  #size = 0;

  get size(): number {
    return this.#size;
  }

  add(key: string, flow: string, goesFirst: boolean): void {
    const keys = this.#flows.get(flow) ?? new Fifo();
    this.#flows.set(flow, keys);
    this.#turns.add(flow);
    keys.add(key, goesFirst);
    this.#size++;
  }

  delete(key: string, flow: string): void {
    const keys = this.#flows.get(flow);
    if (!keys?.delete(key)) return;
    this.#size--;
    if (keys.size > 0) return;
    this.#flows.delete(flow);
    this.#turns.delete(flow);
  }

  /** The first key of the flow whose turn it is. That flow goes to the back. */
  next(): string | undefined {
    const { first: flow = '' } = this.#turns;
    if (this.#turns.delete(flow)) this.#turns.add(flow);
    return this.#flows.get(flow)?.first;
  }
}
