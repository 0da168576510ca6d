// Moves results in the DOM itself, so that the keyboard and screen readers follow the order on screen.
import type { Plan } from "../shared/messages";

export type FrameKind = "summary" | "reasons" | "added";

/** Puts `wanted[i]` where `standing[i]` is. Whatever lies between them stays where it is. */
function permute(standing: Element[], wanted: Element[]): void {
  const moves = standing.flatMap((block, at) => {
    const incoming = wanted[at];
    if (!incoming || incoming === block) return [];
    const marker = block.ownerDocument.createComment("");
    block.before(marker);
    return [{ marker, incoming }];
  });
  for (const { marker, incoming } of moves) marker.replaceWith(incoming);
}

/** Carries out a plan. The function that it returns puts the page back exactly as it was. */
export function reorder(
  blocks: Element[],
  { places, summary }: Plan,
  makeFrame: (kind: FrameKind, handle: string) => Element,
): () => void {
  const order = places.flatMap(({ index }) => (index === undefined ? [] : (blocks[index] ?? [])));
  permute(blocks, order);

  const top = makeFrame("summary", summary);
  order[0]?.before(top);
  const frames = [top];
  let previous = top;
  for (const { index, card } of places) {
    const block = index === undefined ? undefined : blocks[index];
    const frame = card === undefined ? undefined : makeFrame(block ? "reasons" : "added", card);
    if (frame) {
      frames.push(frame);
      // Beside a result rather than in it, where it would lie under what the engine positions absolutely.
      if (block) block.before(frame);
      else previous.after(frame);
    }
    previous = block ?? frame ?? previous;
  }

  return () => {
    for (const frame of frames) frame.remove();
    // If the engine has replaced its results since, there is no order left to restore.
    if (blocks.every((block) => block.isConnected)) permute(order, blocks);
  };
}
