import type { Observation } from "../shared/messages";

/** Time in front of the user counts as attention for this long after their last input, then as idleness. */
export const IDLE_AFTER_MS = 10_000;

/** Splits time into attention and idleness. Each millisecond is given out once. */
export class AttentionClock {
  /** Unset while the page is not in front of the user. */
  #lastInput?: number;
  #countedUntil = 0;
  #attention = 0;
  #idle: number[] = [];

  attentive(now: number): boolean {
    return this.#lastInput !== undefined && now < this.#lastInput + IDLE_AFTER_MS;
  }

  /** The user did something, or brought the page to the front. */
  input(now: number): void {
    this.stop(now);
    this.#lastInput = now;
    this.#countedUntil = now;
  }

  /** The page is no longer in front of the user. */
  stop(now: number): void {
    if (this.#lastInput === undefined) return;
    this.#count(now);
    const idle = now - this.#lastInput - IDLE_AFTER_MS;
    if (idle > 0) this.#idle.push(idle);
    this.#lastInput = undefined;
  }

  /** The attention since the last call, and the stretches of idleness that have ended. */
  take(now: number): Observation[] {
    this.#count(now);
    const spans: Observation[] = this.#idle.map((ms) => ({ type: "idle", ms }));
    if (this.#attention >= 1) spans.push({ type: "attention", ms: this.#attention });
    this.#attention = 0;
    this.#idle = [];
    return spans;
  }

  #count(now: number): void {
    if (this.#lastInput === undefined) return;
    const until = Math.min(now, this.#lastInput + IDLE_AFTER_MS);
    this.#attention += until - this.#countedUntil;
    this.#countedUntil = until;
  }
}
