// Shown inside a result page. It listens to no message from that page, and shows nothing without a handle.
import { render } from "preact";
import { type Card, client, type FrameRequests } from "../shared/messages";
import { PageLink } from "./common/link";
import "./frame.css";

const ask = client<FrameRequests>();
const parameters = new URLSearchParams(location.hash.slice(1));
const handle = parameters.get("handle") ?? "";

const Icon = () => <img src="icons/icon.svg" alt="Waymark" />;

function Reasons({ label, good, reasons }: { label: string; good: boolean; reasons: string[] }) {
  return (
    <p class={good ? "line reasons good" : "line reasons"} title={reasons.join("\n")}>
      <Icon />
      <strong>{label}</strong>
      <bdi class="clipped">{reasons.join(" · ")}</bdi>
    </p>
  );
}

function Shown({ card }: { card: Card }) {
  switch (card.kind) {
    case "summary":
      return (
        <p class="line summary">
          <Icon />
          <span class="clipped">Waymark reordered these results</span>
          <button type="button" onClick={() => ask("restore", { handle })}>
            Show {card.engine}’s order
          </button>
        </p>
      );
    case "reasons":
      return (
        <Reasons label={card.raised ? "Moved up" : "Moved down"} good={card.raised} reasons={card.reasons} />
      );
    case "added":
      return (
        <article class="added" onClickCapture={() => ask("follow", { handle })}>
          <Reasons label="Added" good reasons={card.reasons} />
          <h1 class="clipped">
            <PageLink url={card.url} title={card.title} target="_top" />
          </h1>
          <p class="clipped quiet">{card.url}</p>
        </article>
      );
  }
}

document.documentElement.style.colorScheme = parameters.get("scheme") === "dark" ? "dark" : "light";
ask("card", { handle }).then((card) => card && render(<Shown card={card} />, document.body));
