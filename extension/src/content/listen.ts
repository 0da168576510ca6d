/** Listens ahead of the page's own handlers, without delaying it, to events that no script made up. */
export function listen<E extends Event = Event>(
  target: EventTarget,
  types: string[],
  handler: (event: E) => void,
  signal?: AbortSignal,
): void {
  const listener = (event: Event) => {
    if (event.isTrusted) handler(event as E);
  };
  for (const type of types) target.addEventListener(type, listener, { capture: true, passive: true, signal });
}
