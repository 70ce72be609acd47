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
const times = [];
for (let round = 0; round < 5; round += 1) {
  const page = await browser.newPage({ viewport: desk });
  await page.goto(url);
  // The second frame begins when the first, which has the list, has been painted.
  times.push(
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))),
  );
  await page.close();
}
console.log(`10,000 facts are on the screen after ${times.map(Math.round).join(", ")} ms.`);
await browser.close();
