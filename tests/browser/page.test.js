// Uses the page that `git memory browse` writes, in Chromium.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { large, launch, ledger, Repository } from "./fixture.js";

const browser = await launch();
after(() => browser.close());
const store = ledger();

/** Opens a page, and fails the test if that logs an error or asks for any other file. */
async function open(t, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

const rows = (page) => page.locator("#rows .row p").allTextContents();
const panel = (page) => page.locator("main").innerText();
const lists = (page, words) =>
  page
    .locator("#summary")
    .getByText(new RegExp(`^${words}`))
    .waitFor();

test("proposals come first, beside the overview and the health of the store", async (t) => {
  const page = await open(t, store.url);
  assert.match((await rows(page))[0], /^Imports run one at a time/);
  assert.deepEqual(await page.locator(".tile strong").allTextContents(), ["8", "1", "2", "1"]);
  assert.equal(await page.locator("main .prose strong").textContent(), "append-only");
});

test("the keyboard searches, opens, copies and goes back", async (t) => {
  const page = await open(t, store.url, { permissions: ["clipboard-read", "clipboard-write"] });
  await page.keyboard.type("/BANK");
  assert.equal((await rows(page)).length, 3);
  await page.keyboard.press("Enter");
  assert.match(await panel(page), /− pub fn parse_header.*\n\+ pub fn read_columns/);
  await page.keyboard.type("jkc");
  await page.getByText("Copied").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), `git memory verify ${store.stale.slice(-8)}`);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  assert.equal((await rows(page)).length, 9);
});

test("filters combine, survive a reload and are undone by Back", async (t) => {
  const page = await open(t, store.url);
  await page.locator("nav").getByText("src/").click();
  await page.locator("nav a", { hasText: "billing/" }).press("Enter");
  await lists(page, "2 facts");
  assert.equal(await page.locator(":focus span").textContent(), "billing/");
  await page.locator("nav").getByText("decision").click();
  await page.reload();
  await lists(page, "1 fact");
  await page.goBack();
  await lists(page, "2 facts");
});

test("each fact has a link, which leads on to its successors", async (t) => {
  const page = await open(t, `${store.url}#${store.old}`);
  await page.locator(".chain .row").last().click();
  await page.locator("main .prose").getByText("Amounts are whole").waitFor();
  assert.equal(page.url(), `${store.url}#${store.cents}`);
  assert.match(await panel(await open(t, `${store.url}#${store.proposal.slice(-8)}`)), /Never start two imports/);
  assert.match(await panel(await open(t, `${store.url}#gone%`)), /No fact here has the id gone%/);
});

test("a phone shows the list or a fact, and never scrolls sideways", async (t) => {
  const page = await open(t, store.url, { viewport: { width: 320, height: 640 } });
  const width = () => page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(await width(), 320);
  await page.getByRole("button", { name: "Filters" }).click();
  await page.locator("nav").getByText("Drifted").click();
  await lists(page, "2 facts");
  await page.locator("#rows .row").first().click();
  await page.locator("#results").waitFor({ state: "hidden" });
  assert.equal(await width(), 320);
  await page.getByText("← Back").click();
  await page.locator("#results").waitFor();
});

test("dark mode follows the system", async (t) => {
  const page = await open(t, store.url, { colorScheme: "dark" });
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(22, 24, 29)");
});

test("a fact's text runs and loads nothing", async (t) => {
  const repository = new Repository("<b>markup");
  const tag = "<img src=picture.png onerror=window.ran=1>";
  const text = `</script><script>window.ran=1</script>\n\nA ${tag} [link](javascript:window.ran=1) ![a](picture.png)\n\n|a|\n|-:|\n|b|`;
  const id = repository.fact("gotcha", text, { by: tag, tags: `"${tag}"`, sources: `"file:${tag}/a"`, quote: tag });
  const page = await open(t, `${repository.page()}#${id}?q=(`);
  assert.ok((await panel(page)).includes("</script><script>window.ran=1</script>"));
  assert.equal(await page.locator("img, b, .prose a, .prose script").count(), 0);
  assert.equal(await page.evaluate(() => window.ran), undefined);
});

test("the policy stops a script that did get in", async () => {
  const page = await browser.newPage();
  await page.goto(store.url);
  const stopped = await page.evaluate(() => {
    const violation = new Promise((resolve) => document.addEventListener("securitypolicyviolation", resolve));
    document.body.insertAdjacentHTML("beforeend", "<button onclick='window.ran=1'></button>");
    document.body.lastChild.click();
    return violation.then(() => !window.ran);
  });
  assert.ok(stopped);
});

test("an empty store says how to start", async (t) => {
  const page = await open(t, new Repository("empty").page());
  await page.keyboard.type("jk");
  assert.match(await page.locator("#rows").innerText(), /no facts yet/);
});

test("a large store draws only what is in view, and all of it can be found", async (t) => {
  const page = await open(t, large(10_000));
  await lists(page, "10,000 facts");
  assert.equal((await rows(page)).length, 60);
  await page
    .locator("#rows .row")
    .nth(59)
    .evaluate((row) => row.scrollIntoView());
  await page.locator("#rows .row").nth(100).waitFor();
  await page.getByRole("searchbox").fill("number17x");
  assert.equal((await rows(page)).length, 1);
});
