// Usage: node screenshots.js FOLDER
// Photographs the page of a made-up store (`fact.png` is docs/browse.png), and times one of 10,000 facts.

import { join } from "node:path";
import { large, launch, ledger } from "./fixture.js";

const store = ledger();
const browser = await launch();
const [desk, phone] = [
  { width: 1200, height: 700 },
  { width: 390, height: 844 },
];
const shots = {
  fact: [store.stale, desk, "light"],
  home: ["", desk, "dark"],
  chain: [store.cents, { width: 900, height: 700 }, "light"],
  "phone-home": ["", phone, "light"],
  "phone-fact": [store.stale, phone, "dark"],
};
for (const [name, [id, viewport, colorScheme]] of Object.entries(shots)) {
  const page = await browser.newPage({ viewport, colorScheme });
  await page.goto(`${store.url}#${id}`);
  await page.screenshot({ path: join(process.argv[2], `${name}.png`) });
  await page.close();
}

const url = large(10_000);
for (let round = 0; round < 3; round += 1) {
  const page = await browser.newPage({ viewport: desk });
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  await page.goto(url);
  // The second frame begins when the first, which has the list, has been painted.
  const elapsed = await page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
  const { metrics } = await session.send("Performance.getMetrics");
  const processor = metrics.find(({ name }) => name === "ProcessTime").value * 1000;
  console.log(`10,000 facts: painted after ${Math.round(elapsed)} ms, with ${Math.round(processor)} ms of CPU time.`);
  await page.close();
}
await browser.close();
