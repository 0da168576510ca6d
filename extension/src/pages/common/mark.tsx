import { PageLink } from "./link";
import "./mark.css";

interface Texts {
  query: string;
  url: string;
  title: string;
  weight?: number;
  day?: string;
  flags?: string[];
}

/** All that a mark says. */
export function MarkTexts({ mark: { query, url, title, weight = 1, day, flags = [] } }: { mark: Texts }) {
  return (
    <>
      <p>
        <span class={weight > 0 ? "tag served" : "tag"}>{weight > 0 ? "Served" : "Failed"}</span>
        <strong>
          <bdi class="query">{query}</bdi>
        </strong>
        {day && <span class="quiet"> · {day}</span>}
      </p>
      <h3 class="title">
        <PageLink url={url} title={title} target="_blank" />
      </h3>
      <p class="url quiet">{url}</p>
      {flags.map((flag) => (
        <span key={flag} class="tag flag">
          Looks private: {flag}
        </span>
      ))}
    </>
  );
}
