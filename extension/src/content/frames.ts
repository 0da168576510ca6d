// The frames that show reasons and added pages. The page sees an empty box of a fixed size: the frame is
// in a closed shadow root, and its document belongs to the extension's origin.
import type { FrameKind } from "./reorder";

const BOXES: Record<FrameKind, { height: number; gap: number; title: string }> = {
  summary: { height: 36, gap: 16, title: "Waymark changed these results" },
  reasons: { height: 24, gap: 6, title: "Why Waymark moved this result" },
  added: { height: 84, gap: 26, title: "A page that Waymark added" },
};

/** An engine has a theme of its own, whatever the system's is. Light text means a dark page. */
function schemeAround(element: Element): "light" | "dark" {
  const [red = 0, green = 0, blue = 0] = (getComputedStyle(element).color.match(/[\d.]+/g) ?? []).map(Number);
  return (red + green + blue) / 3 > 140 ? "dark" : "light";
}

function fill(box: HTMLElement, title: string, handle: string): void {
  const scheme = schemeAround(box);
  const frame = document.createElement("iframe");
  frame.title = title;
  frame.src = `${chrome.runtime.getURL("frame.html")}#${new URLSearchParams({ handle, scheme })}`;
  // A frame is transparent only if its colour scheme is that of its document.
  frame.style.cssText = `display:block;width:100%;height:100%;border:0;color-scheme:${scheme}`;
  // The page could define the box as a custom element, and so reach a closed root of the box's own.
  const holder = document.createElement("div");
  holder.style.cssText = "all:unset;display:block;height:100%";
  holder.attachShadow({ mode: "closed" }).append(frame);
  box.append(holder);
}

export function makeFrame(kind: FrameKind, handle: string): Element {
  const { height, gap, title } = BOXES[kind];
  const box = document.createElement("waymark-frame");
  box.style.cssText = `display:block;clear:both;height:${height}px;margin:0 0 ${gap}px`;
  // Starting a frame takes milliseconds, so it waits until the new order has been painted.
  requestAnimationFrame(() => setTimeout(() => fill(box, title, handle)));
  return box;
}
