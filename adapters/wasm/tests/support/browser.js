// Headless Chromium, and pages that note their errors.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";

import { chromium } from "playwright-core";
import { preview } from "vite";

/** Long enough for a busy machine. No test waits for it when all is well. */
const PATIENCE = 120_000;

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const paths = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const found = process.env.CHROMIUM ?? paths.find((it) => existsSync(it));
  if (!found) throw new Error("there is no chromium on PATH: install it, or set CHROMIUM");
  return found;
}

/** It is closed when the file's tests have ended. */
export async function launch() {
  const args = [
    "--enable-unsafe-swiftshader",
    "--use-angle=swiftshader",
    "--autoplay-policy=document-user-activation-required",
    // So that WebRTC works on a machine that has no other interface.
    "--allow-loopback-in-peer-connection",
    "--disable-features=WebRtcHideLocalIpsWithMdns",
  ];
  const browser = await chromium.launch({ executablePath: findChromium(), args });
  after(() => browser.close());
  return browser;
}

/** A page whose `errors` are its console's errors and its uncaught exceptions. It is closed after the test. */
export async function openPage(context, browser, viewport = { width: 800, height: 480 }) {
  const page = await browser.newPage({ viewport });
  context.after(() => page.close());
  page.setDefaultTimeout(PATIENCE);
  page.errors = [];
  page.on("console", (message) => message.type() === "error" && page.errors.push(message.text()));
  page.on("pageerror", (error) => page.errors.push(String(error)));
  return page;
}

/** Serves a folder on loopback, with no special headers. */
export async function serveFolder(outDir) {
  const server = await preview({ configFile: false, build: { outDir }, preview: { host: "127.0.0.1", port: 0 } });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}

/** Asks until the answer is true, and gives that. */
export async function until(ask) {
  for (const end = Date.now() + PATIENCE; Date.now() < end; await new Promise((resolve) => setTimeout(resolve, 50))) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`it never became true: ${ask}`);
}

/** Asserts that there is a picture in a part of the page: a plain colour packs into far fewer bytes. */
export async function assertDrawn(page, clip) {
  const { length } = await page.screenshot({ clip });
  assert.ok(length > (clip.width * clip.height) / 14, `${length} bytes`);
}

/** One of the figures in the playground's panel. */
export const figure = (page, name) =>
  page.evaluate(
    (name) => [...document.querySelectorAll("dt")].find((it) => it.textContent === name)?.nextSibling.textContent,
    name,
  );

/** Drops a file on the page. */
export const drop = (page, name, text) =>
  page.evaluate(
    ([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    },
    [name, text],
  );
