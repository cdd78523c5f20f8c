import type { Clock } from '@flotilla/base';

/** Long enough for a member's controller to answer a write, and too short for a person to notice. */
const WINDOW_MS = 40;

/** Holds changes of copies back for a moment. Those of all members then go on at once, and so share a commit. */
export class ReportWindow {
  readonly #waiting: (() => void)[] = [];

  constructor(private readonly clock: Clock) {}

  add(callback: () => void): void {
    if (this.#waiting.push(callback) > 1) return;
    this.clock.after(WINDOW_MS, () => {
      for (const waiting of this.#waiting.splice(0)) waiting();
    });
  }
}
