import { webUrl } from "../../shared/urls";

/** A page's title, as a link only if its address is http or https. */
export function PageLink({ url, title, target }: { url: string; title: string; target: "_blank" | "_top" }) {
  return (
    <a href={webUrl(url)?.href} target={target} rel="noreferrer" dir="auto">
      {title || url}
    </a>
  );
}
