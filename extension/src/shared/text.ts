/** The agent keeps 1,024 bytes of a title or query, which are never more characters than that. */
const MAX_TEXT = 1024;

/** One line of bounded length without lone surrogates, for which the agent would refuse a whole message. */
export function tidy(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .trim()
    .slice(0, MAX_TEXT)
    .replace(/\p{Surrogate}/gu, "\uFFFD");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}
