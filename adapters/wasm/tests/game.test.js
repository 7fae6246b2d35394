// The playground and the Rust example, in Chromium, on a native server on loopback.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { bind, compile } from "../scripts/rust.js";
import { assertDrawn, drop, figure, launch, openPage, until } from "./support/browser.js";
import { SINEW } from "./support/native.js";

const browser = await launch();
/** Small, since the processor draws it. */
const VIEWPORT = { width: 770, height: 200 };

/** Starts a `sinew serve` that serves a folder, and gives what it printed. It is killed after the test. */
async function serve(context, files = "playground/dist", ...options) {
  const stdio = ["ignore", "pipe", "ignore"];
  const process = spawn(SINEW, ["serve", "--port", "0", "--json", "--files", files, ...options], { stdio });
  context.after(() => process.kill("SIGKILL"));
  let printed = "";
  for await (const chunk of process.stdout.iterator({ destroyOnReturn: false })) {
    if ((printed += chunk).trimEnd().endsWith("}") && printed.endsWith("\n")) break;
  }
  return { ...JSON.parse(printed), process };
}

async function metric(server, name) {
  const lines = (await (await fetch(`${server.url}/metrics`)).text()).split("\n");
  return Number(lines.find((it) => it.startsWith(`sinew_${name} `))?.split(" ")[1]);
}

/** Runs in the page, and keeps its connections so that a test can cut them. */
function keepConnections() {
  globalThis.connections = [];
  for (const name of ["WebTransport", "RTCPeerConnection", "WebSocket"]) {
    globalThis[name] = class extends globalThis[name] {
      constructor(...rest) {
        super(...rest);
        globalThis.connections.push(this);
      }
    };
  }
}

async function joinGame(context, server, { transport, prepare } = {}) {
  const page = await openPage(context, browser, VIEWPORT);
  await page.addInitScript(keepConnections);
  await prepare?.(page);
  await page.goto(`${server.url}/#game`);
  if (transport) await page.getByLabel("Transport").selectOption(transport);
  await page.getByRole("button", { name: "Join" }).click();
  return page;
}

const playing = (page) => until(async () => (await figure(page, "State")) === "playing");

/** Holds a key until the server has the player a metre on along Z. */
async function walk(page, key, way) {
  const along = async () => Number((await figure(page, "On the server")).split(" ")[2]);
  await until(async () => Number.isFinite(await along()));
  const start = await along();
  await page.keyboard.down(key);
  await until(async () => way * ((await along()) - start) > 1);
  await page.keyboard.up(key);
}

for (const [transport, label] of [
  ["WebTransport", "quic"],
  ["WebRTC", "webrtc"],
  ["WebSocket", "websocket"],
]) {
  test(`over ${transport}, the page joins, moves, is cut off, resumes and leaves`, async (context) => {
    const server = await serve(context);
    const page = await joinGame(context, server, { transport });
    const players = `players{transport="${label}"}`;
    await playing(page);
    await walk(page, "w", -1);
    await assertDrawn(page, { x: 220, y: 60, width: 260, height: 70 });
    await until(async () => (await metric(server, players)) === 1);

    const before = Number(await figure(page, "Resumes"));
    await page.evaluate(() => globalThis.connections.at(-1).close());
    await until(async () => Number(await figure(page, "Resumes")) > before);
    await walk(page, "s", 1);
    assert.equal(await figure(page, "Transport"), transport);
    assert.equal(await metric(server, "sessions_total"), 1);
    assert.ok((await metric(server, "resumes_total")) > 0);

    await page.getByRole("button", { name: "Leave" }).click();
    await until(async () => (await metric(server, players)) === 0);
    assert.equal(await page.textContent("#message-text"), "");
    assert.deepEqual(page.errors, []);
  });
}

test("a WebSocket that is slow to close is sent nothing more, and the page resumes", async (context) => {
  const server = await serve(context);
  const page = await joinGame(context, server, { transport: "WebSocket" });
  await playing(page);
  const before = Number(await figure(page, "Resumes"));
  await page.evaluate(() => {
    const socket = globalThis.connections.at(-1);
    // The event comes only when the closing handshake has ended.
    socket.onclose = null;
    socket.close();
  });
  await until(async () => Number(await figure(page, "Resumes")) > before);
  await walk(page, "w", -1);
  assert.deepEqual(page.errors, []);
});

/** Changes what the server tells the page. */
const editWelcome = (edit) => (page) =>
  page.route("**/join", async (route) => route.fulfill({ json: edit(await (await route.fetch()).json()) }));

test("the transports fall back in order", async (context) => {
  const server = await serve(context);
  const wrongHash = editWelcome((it) => ({ ...it, certificate_hashes: ["00".repeat(32)] }));
  const noOffers = (page) => page.route("**/webrtc", (route) => route.fulfill({ status: 503 }));
  for (const [faults, expected] of [
    [[], ["WebTransport"]],
    [[wrongHash], ["WebTransport", "RTCPeerConnection"]],
    [
      [wrongHash, noOffers],
      ["WebTransport", "RTCPeerConnection", "WebSocket"],
    ],
  ]) {
    const page = await joinGame(context, server, { prepare: (page) => Promise.all(faults.map((it) => it(page))) });
    await playing(page);
    const tried = await page.evaluate(() =>
      globalThis.connections.map((it) => Object.getPrototypeOf(it.constructor).name),
    );
    assert.deepEqual(tried.slice(0, expected.length), expected);
    // On a busy machine, it may since have resumed on another.
    const [winner, resumes] = [await figure(page, "Transport"), await figure(page, "Resumes")];
    assert.ok(winner === ["WebTransport", "WebRTC", "WebSocket"][faults.length] || resumes !== "0", winner);
    await page.close();
  }
});

test("a server that stops, that is gone or that has another level is told of, as text, and the page goes on", async (context) => {
  const server = await serve(context);
  const page = await joinGame(context, server);
  const told = (cause) => until(async () => cause.test(await page.textContent("#message-text")));
  const joinAgain = () => page.getByRole("button", { name: "Join" }).click();
  await playing(page);
  await page.getByRole("button", { name: "Leave" }).click();
  // The figures lag, and the next join must not be judged by this one's.
  await until(async () => (await figure(page, "State")) === "not joined");

  await editWelcome((it) => ({ ...it, level: "<img src=x>" }))(page);
  await joinAgain();
  await told(/the server's level is `<img src=x>`/);
  assert.equal(await page.locator("main img").count(), 0);

  await page.unrouteAll();
  await joinAgain();
  await playing(page);
  server.process.kill("SIGTERM");
  await Promise.all([told(/the server stopped/), once(server.process, "exit")]);
  await joinAgain();
  await told(/cannot be reached/);

  await page.click('a[href="#shapes"]');
  await until(async () => /tick [1-9]/.test(await page.textContent("#tick")));
});

test("a server on a level file is joined once that file is dropped on the page", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "sinew-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const floor = "v -20 3 -20\nv -20 3 20\nv 20 3 20\nv 20 3 -20\nf 1 2 3 4\n";
  writeFileSync(`${folder}/floor.obj`, floor);
  const server = await serve(context, "playground/dist", `${folder}/floor.obj`);
  const page = await joinGame(context, server, { transport: "WebSocket" });
  await until(async () => /both need the same file/.test(await page.textContent("#message-text")));

  await drop(page, "its copy.obj", floor);
  await page.waitForSelector("option:text('its copy.obj')", { state: "attached" });
  await page.getByRole("button", { name: "Join" }).click();
  await playing(page);
  await walk(page, "w", -1);
  assert.deepEqual(page.errors, []);
});

test("a server that dies is resumed with in vain, and then the last failure is named", async (context) => {
  const server = await serve(context);
  const page = await joinGame(context, server, { transport: "WebSocket" });
  await playing(page);
  server.process.kill("SIGKILL");
  await until(async () => (await figure(page, "State")) === "resuming");
  // Its attempts take most of a minute, so its clock is hurried.
  await page.evaluate(() => {
    const [now, start] = [performance.now.bind(performance), performance.now()];
    performance.now = () => start + 8 * (now() - start);
  });
  await page.waitForSelector("#message");
  assert.match(
    await page.textContent("#message-text"),
    /not resumed in time \(WebSocket: the server cannot be reached\)/,
  );
});

test("the Rust example joins, and makes sound", async (context) => {
  const site = mkdtempSync(join(tmpdir(), "sinew-"));
  context.after(() => rmSync(site, { recursive: true }));
  // With the package's crates named too, their dependencies have the features that they were built with.
  const packages = ["sinew-wasm", "sinew-wasm-physics", "sinew-web"].flatMap((it) => ["--package", it]);
  bind(`${compile([...packages, "--example", "client"])}/examples/client.wasm`, site, "client");
  copyFileSync("../web/examples/client/index.html", `${site}/index.html`);

  const [server, page] = [await serve(context, site), await openPage(context, browser)];
  await page.addInitScript(() => {
    const { connect } = AudioNode.prototype;
    AudioNode.prototype.connect = function (to) {
      if (to instanceof AudioDestinationNode) connect.call(this, (globalThis.tap = new AnalyserNode(this.context)));
      return connect.call(this, to);
    };
  });
  await page.goto(server.url);
  await page.click("button");
  await until(async () => /^Connected, at /.test(await page.textContent("output")));
  await page.waitForFunction(() => {
    const samples = new Float32Array(2048);
    globalThis.tap.getFloatTimeDomainData(samples);
    return samples.some((it) => Math.abs(it) > 0.01);
  });
  assert.deepEqual(page.errors, []);
});
