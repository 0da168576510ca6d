import assert from "node:assert/strict";
import { follow, goBack, shows, until } from "./support/member.mjs";
import { article, numberedResults, prose } from "./support/pages.mjs";
import { inEachBrowser } from "./support/suite.mjs";

const CHROME = `<nav><a href="/">Navword</a></nav><footer>Footerword</footer>
  <div class="sidebar"><a href="/more">Sidebarword</a></div>`;

inEachBrowser("page text", async (t, { web, desk }) => {
  await (await desk.start()).consent();
  const at = (name) => `https://text.example/${name}`;
  const serve = (name, html) =>
    web.page(at(name), `<!doctype html><meta charset="utf-8"><title>${name}</title>${html}`);
  const textsAt = (url) => desk.eventsAt(url, "text").map(({ text }) => text);
  const titlesAt = (url) => desk.eventsAt(url, "title").map(({ title }) => title);

  async function assertNeverSent(pattern) {
    await desk.drain();
    assert.doesNotMatch(JSON.stringify(desk.sent()), pattern);
  }

  await t.test("an article is kept with its code and comments, and without the site around it", async () => {
    const body = `${CHROME}<article><h1>Headline</h1>${prose("bees")}</article>
      <aside><pre>first line\n  second line</pre></aside><div class="comments"><p>Try smoke.</p></div>`;
    // Readability has to work where the page's own scripts may not write markup.
    const headers = {
      "content-type": "text/html",
      "content-security-policy": "require-trusted-types-for 'script'",
    };
    const page = await desk.open(
      web.page(at("article"), (response) => response.writeHead(200, headers).end(body)),
    );
    const text = await desk.text(at("article"));
    assert.match(
      text,
      /^Headline\nPart 0 of bees.*\nPart 5 of bees.*\nfirst line\nsecond line\nTry smoke\.$/s,
    );
    await desk.popupShows(/Text kept/);

    await page.reload();
    await follow(page, "nav a", at(""));
    await desk.drain();
    assert.deepEqual(textsAt(at("article")), [text], "unchanged text is not sent again");
    await page.close();
  });

  await t.test(
    "a page that is no article is kept whole, with its words apart and its shadow roots",
    async () => {
      const page = await desk.open(
        serve(
          "thread",
          `${CHROME}<section><div><div>${prose("question", 3)}</div></div></section>
        <table><tr><td>left</td><td>right</td></tr></table><ul><li>one</li><li>t<b>w</b>o<br>three</li></ul>
        <div style="display: flex"><span>Ann</span><span>wrote</span></div><button>Up</button><button>Down</button>
        <div><template shadowrootmode="open"><p>Shadow <slot></slot></p></template>slotted<i slot="no">Unslotted</i></div>
        <aside><div class="related">${prose("another view", 3)}</div></aside>`,
        ),
      );
      const text = await desk.text(at("thread"));
      assert.match(
        text,
        /of question.*\nleft\nright\none\ntwo\nthree\nAnn\nwrote\nUp Down\nShadow slotted\n.*of another/s,
      );
      assert.doesNotMatch(text, /Navword|Footerword|Unslotted/);
      await page.close();
    },
  );

  await t.test("fields, editors and hidden text are left out", async () => {
    const hidden = [
      "display: none",
      "visibility: hidden",
      "opacity: 0",
      "font-size: 0",
      "height: 0; overflow: hidden",
      "position: absolute; left: -9999px",
      "position: absolute; clip: rect(0 0 0 0)",
      "content-visibility: hidden",
    ].map((style) => `<div style="${style}"><span>secretword</span></div>`);
    const page = await desk.open(
      serve(
        "fields",
        `<p>Shown</p>${hidden.join("")}<input value="secretword"><textarea>secretword</textarea>
        <select><option>secretword</select><output>secretword</output><div role="textbox">secretword</div>
        <div contenteditable><p contenteditable="false">secretword</p></div><div class="monaco-editor">secretword</div>
        <div><template shadowrootmode="open"><p contenteditable>secretword</p></template></div>
        <details><summary>Summary</summary>secretword</details><svg><title>secretword</title></svg>
        <input type="password" hidden><script>"secretword"</script>`,
      ),
    );
    assert.equal(await desk.text(at("fields")), "Shown\nSummary");
    await page.close();
  });

  const withheld = [
    [/asks for a password/, '<input type="password">'],
    [/asks for a password/, '<div><template shadowrootmode="open"><input type="password"></template></div>'],
    [/can be edited/, '<script>document.designMode = "on"</script>'],
  ];
  await t.test("a page with a password field, or that is one editor, is not kept", async () => {
    for (const [index, [reason, html]] of withheld.entries()) {
      const page = await desk.open(serve(`withheld${index}`, `<p>secretword</p>${html}`));
      await desk.popupShows(reason);
      await page.goto(at("elsewhere"));
      await page.close();
    }
    await assertNeverSent(/secretword/);
  });

  await t.test(
    "what is typed is not kept from a preview, nor from the page that its form leads to",
    async () => {
      const form = `<p>Write here</p><form method="post" action="/echo">
      <input name="a" oninput="preview.textContent = value.repeat(9)"></form><p id="preview"></p>`;
      web.page(at("echo?a=secretword"), article("Thanks", "You wrote secretword"));
      const page = await desk.open(serve("form", form));
      await page.type("input", "secretword\n");
      await shows(page, /You wrote/);
      await desk.popupShows(/Text not kept.*A form led here/);
      await page.goto(at("elsewhere"));
      assert.equal(await desk.text(at("form")), "Write here");
      await page.close();
      await assertNeverSent(/secretword/);
    },
  );

  await t.test("result pages and blocked sites give no text, and the popup says so", async () => {
    const search = web.search("unkept", numberedResults("unkept"));
    const page = await desk.open(search);
    await desk.popupShows(/Text not kept.*result page/);
    await page.goto(web.page("https://mail.google.com/", article("Inbox", "secretword")));
    await desk.popupShows(/Text not kept.*site is blocked/);
    await page.goto(at("elsewhere"));
    await page.close();
    await assertNeverSent(/secretword/);
    assert.deepEqual(textsAt(search), []);
  });

  await t.test("text that comes later is kept, and so is what is there on leaving", async () => {
    const page = await desk.open(serve("growing", `<main>${prose("start", 1)}</main>`));
    await desk.text(at("growing"), /of start/);
    await page.$eval("main", (main, html) => main.insertAdjacentHTML("beforeend", html), prose("middle", 1));
    await desk.text(at("growing"), /of start.*of middle/s);
    await page.$eval(
      "main",
      (main, html) => {
        main.insertAdjacentHTML("beforeend", html);
        location.href = "/elsewhere";
      },
      prose("end", 1),
    );
    await desk.text(at("growing"), /of start.*of middle.*of end/s);
    await page.close();
  });

  await t.test("each route gets its own text and title, whichever changes first", async () => {
    const views = Object.fromEntries(["home", "early", "late"].map((name) => [name, prose(name, 3)]));
    const page = await desk.open(
      serve(
        "home",
        `<nav><button id="early" onclick="draw('early'); history.pushState(0, '', '/early')">E</button>
        <button id="late" onclick="history.pushState(0, '', '/late')">L</button></nav><main>${views.home}</main>
        <script>
          function draw(name) {
            document.title = name;
            document.querySelector("main").innerHTML = ${JSON.stringify(views)}[name];
          }
          onpopstate = () => draw(location.pathname.slice(1));
        </script>`,
      ),
    );
    await follow(page, "#early", at("early"));
    await desk.text(at("early"));
    await follow(page, "#late", at("late"));
    await desk.popupShows(/still that of the page before/);
    await page.evaluate(() => draw("late"));
    await desk.text(at("late"));
    await goBack(page, at("early"));
    await page.goto(at("elsewhere"));
    await desk.drain();
    for (const name of Object.keys(views)) {
      const topics = textsAt(at(name)).flatMap((text) => text.match(/(?<=Part \d of )\w+/g));
      assert.deepEqual(new Set([...topics, ...titlesAt(at(name))]), new Set([name]));
      assert.ok(topics.length > 0 && titlesAt(at(name)).length > 0, name);
    }
    await page.close();
  });

  await t.test("a huge page is read in parts, and cut at 2 MiB", async () => {
    const page = await desk.open(serve("huge", `<p>${"ü wörd ".repeat(40)}</p>`.repeat(8000)));
    const bytes = Buffer.byteLength(await desk.text(at("huge")));
    assert.ok(Math.abs(bytes - (2 << 20)) <= 2, String(bytes));
    await page.close();
    await until("an empty queue", async () => (await desk.state()).queued === 0);
  });
});
