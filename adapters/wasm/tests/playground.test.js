// The built playground, in Chromium.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { init } from "sinew";
import { listSamples } from "sinew/samples";

import { assertDrawn, drop, figure, launch, openPage, serveFolder, until } from "./support/browser.js";
import { nativeHash } from "./support/native.js";
import { near } from "./support/near.js";

const [browser, site] = await Promise.all([launch(), serveFolder("playground/dist"), init()]);
after(site.close);

const pausedAt = (page, tick) =>
  until(
    async () => (await page.textContent("#tick")) === `tick ${tick}` && (await page.textContent("#play")) === "Play",
  );

const drawn = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

async function visit(page, name, tick) {
  await page.goto(`${site.url}#${name}${tick === undefined ? "" : `?tick=${tick}`}`);
  await page.waitForSelector(`a[href="#${name}"][aria-current]`, { state: "attached" });
  if (tick !== undefined) await pausedAt(page, tick);
  await drawn(page);
}

test("every sample runs and draws its overlays with no error, and the physics gives the native hashes", async (context) => {
  const page = await openPage(context, browser);
  await visit(page, "shapes", 0);
  const names = await page.$$eval("nav a", (links) => links.map((it) => it.hash.slice(1)));
  const native = listSamples().map((it) => it.name);
  assert.deepEqual(names.slice(0, native.length), native);
  // The game needs a server, and has tests of its own.
  for (const name of names.filter((it) => it !== "game")) {
    await context.test(name, async () => {
      await visit(page, name, 90);
      await page.$$eval("input[type=checkbox]:not(:checked)", (boxes) => boxes.forEach((it) => it.click()));
      await drawn(page);
      assert.equal(await page.textContent("#message-text"), "");
      assert.deepEqual(page.errors.splice(0), []);
      assert.match(await figure(page, "Step"), /ms/);
      await assertDrawn(page, { x: 260, y: 110, width: 260, height: 220 });
      if (native.includes(name)) assert.equal(await figure(page, "Hash"), nativeHash(name, 90));
    });
  }
});

test("the slider scrubs back to an earlier state, and single steps go on from there", async (context) => {
  const page = await openPage(context, browser);
  await visit(page, "crane", 100);
  await page.fill("#time", "40");
  await pausedAt(page, 40);
  assert.equal(await figure(page, "Hash"), nativeHash("crane", 40));
  await page.click("#step");
  await pausedAt(page, 41);
  assert.equal(await figure(page, "Hash"), nativeHash("crane", 41));
  assert.equal(await page.getAttribute("#time", "max"), "41");
});

test("the pointer grabs a body and lifts it, and a key throws a ball", async (context) => {
  const page = await openPage(context, browser);
  await visit(page, "drive", 60);
  const before = await figure(page, "Bodies");
  const { x, y, width, height } = await page.locator("#view").boundingBox();
  const lift = async () => parseFloat(await figure(page, "Height"));
  const start = await lift();
  // The camera looks a little over the car.
  await page.mouse.move(x + width / 2, y + 0.58 * height);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + 0.3 * height);
  await page.keyboard.press("p");
  await until(async () => (await lift()) > start + 1.5);
  await page.mouse.up();
  await page.keyboard.press("f");
  await until(async () => Number(await figure(page, "Bodies")) === Number(before) + 1);
});

test("a dropped level is walked in, a bad one is told of, and their names stay text", async (context) => {
  const page = await openPage(context, browser);
  await visit(page, "shapes", 0);
  const [good, bad] = ["<img src=x onerror=alert(1)>.obj", "<b>bad<b>.obj"];
  await drop(page, good, "v -90 7 -90\nv -90 7 90\nv 90 7 90\nv 90 7 -90\nf 1 2 3 4\n");
  await until(async () => (await figure(page, "File")) === good);
  const position = async () => (await figure(page, "Position")).split(" ").map(Number);
  const start = await position();

  await drop(page, bad, "v 0 0 0\nv 1 oops 0\n");
  await page.waitForSelector("#message");
  assert.match(await page.textContent("#message-text"), /^<b>bad<b>\.obj.*2.*oops/);
  assert.equal(await page.locator("main img, main b").count(), 0);

  await page.keyboard.down("w");
  await until(async () => (await position())[2] < start[2] - 1);
  near((await position())[1], 7, 0.11);
  assert.equal(await figure(page, "File"), good);
  assert.deepEqual(page.errors, []);
});

test("the worklet makes sound after a click, on a page with no special headers", async (context) => {
  const page = await openPage(context, browser);
  await visit(page, "voices");
  assert.equal(await page.evaluate(() => crossOriginIsolated), false);
  await page.click("#title", { force: true });
  await until(async () => (await figure(page, "Sound")) === "playing" && parseInt(await figure(page, "Peak")) > -40);
  await page.click("#play");
  await until(async () => (await figure(page, "Peak")) === "silent");
  assert.deepEqual(page.errors, []);
});

test("the reports of the worklet do not pile up for a page that gets no frames", async (context) => {
  const page = await openPage(context, browser);
  await page.addInitScript(() => {
    const [request, Node] = [requestAnimationFrame, AudioWorkletNode];
    globalThis.requestAnimationFrame = (frame) =>
      globalThis.isHidden ? (globalThis.show = () => request(frame)) : request(frame);
    globalThis.AudioWorkletNode = class extends Node {
      constructor(...rest) {
        super(...rest);
        globalThis.sound = this.context;
        this.port.addEventListener("message", () => globalThis.reports++);
      }
    };
  });
  await visit(page, "voices");
  await page.click("#title", { force: true });
  await until(async () => (await figure(page, "Sound")) === "playing");
  await page.evaluate(() => void (globalThis.isHidden = true));
  await until(() => page.evaluate(() => "show" in globalThis));
  const start = await page.evaluate(() => ((globalThis.reports = 0), globalThis.sound.currentTime));
  // Two seconds of sound would make nearly two hundred.
  await until(async () => (await page.evaluate(() => globalThis.sound.currentTime)) > start + 2);
  assert.ok((await page.evaluate(() => globalThis.reports)) <= 32);
  await page.evaluate(() => void ((globalThis.isHidden = false), globalThis.show()));
  await until(() => page.evaluate(() => globalThis.reports > 100));
  assert.deepEqual(page.errors, []);
});
