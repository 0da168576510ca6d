// Builds the background's parts and ties them together.
import { host } from "../../identity.json";
import { Agent } from "./agent";
import { Courier } from "./courier";
import { Deletions, type Entry } from "./deletions";
import { Policy } from "./policy";
import { type Ranking, Rankings } from "./rankings";
import { Recorder } from "./recorder";
import { SessionMap } from "./session-map";
import { Store } from "./store";
import { notifyAll } from "./tabs";
import { Texts } from "./texts";
import { showState } from "./toolbar";
import type { TrailState } from "./trail";

export type Services = Awaited<ReturnType<typeof startServices>>;

export async function startServices() {
  const [store, trails, remembered, entries] = await Promise.all([
    Store.open(),
    SessionMap.open<TrailState>("trail"),
    SessionMap.open<Ranking>("ranking"),
    SessionMap.open<Entry>("history"),
  ]);
  const agent = new Agent(() => chrome.runtime.connectNative(host));
  const policy = new Policy(store);
  const courier = new Courier(store, agent);
  const rankings = new Rankings(remembered, policy, agent);
  const recorder = new Recorder(trails, policy, rankings, courier);
  const texts = new Texts(policy, recorder, courier);
  const deletions = new Deletions(entries, policy, store, recorder, courier);

  const read = () => ({ consented: policy.consented, ...policy.settings, problem: courier.problem });
  let published = JSON.stringify(read());
  /** Tells the toolbar and the open pages, if anything that they depend on has changed. */
  const publish = () => {
    const state = read();
    if (published === JSON.stringify(state)) return;
    published = JSON.stringify(state);
    showState(state);
    notifyAll("policy");
  };

  courier.onAttempt = publish;
  courier.onHidden = () => chrome.tabs.create({ url: "cleared.html" });
  agent.onSettings = (settings) => {
    store.remember({ settings });
    publish();
    courier.hurry();
  };
  showState(read());
  if (policy.consented) agent.connect();
  courier.hurry();
  deletions.resume();
  return { store, agent, policy, courier, rankings, recorder, texts, deletions, publish };
}
