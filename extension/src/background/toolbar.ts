import type { State } from "../shared/messages";

const GREY = "#5c6661";
const RED = "#b3261e";

function describe({ consented, paused, problem }: Pick<State, "consented" | "paused" | "problem">) {
  if (!consented) return { text: "off", color: GREY, title: "Waymark is off" };
  if (paused) return { text: "off", color: GREY, title: "Waymark is paused" };
  if (problem) return { text: "!", color: RED, title: "Waymark cannot reach its agent" };
  return { text: "", color: GREY, title: "Waymark" };
}

export function showState(state: Parameters<typeof describe>[0]): void {
  const { text, color, title } = describe(state);
  chrome.action.setBadgeText({ text });
  chrome.action.setBadgeBackgroundColor({ color });
  chrome.action.setTitle({ title });
}
