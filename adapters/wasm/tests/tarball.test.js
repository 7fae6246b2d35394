// The packed tarball, in an empty project, with the first example of docs/web.md.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";

import { build, createServer } from "vite";

import { launch, openPage, serveFolder, until } from "./support/browser.js";

const PACKAGE = resolve(import.meta.dirname, "..");
const project = mkdtempSync(join(tmpdir(), "sinew-"));
after(() => rmSync(project, { recursive: true }));
const run = (command, ...rest) => execFileSync(command, rest, { cwd: project, encoding: "utf8" }).trim();
const write = (name, text) => writeFileSync(join(project, name), text);

const docs = readFileSync(`${PACKAGE}/../../docs/web.md`, "utf8");
const examples = [...docs.matchAll(/```js\n(.*?)```/gs)].map((it) => it[1]);
const printed = /\/\/ prints: (.*)/.exec(examples[0])[1];

write("package.json", '{ "type": "module" }');
write("main.js", examples[0]);
write("index.html", '<!doctype html><link rel="icon" href="data:,"><script type="module" src="/main.js"></script>');
run(
  "npm",
  "install",
  "--offline",
  "--no-audit",
  "--silent",
  `./${run("npm", "pack", "--silent", "--ignore-scripts", PACKAGE)}`,
);

const browser = await launch();

async function assertPrints(context, url) {
  const [page, lines] = [await openPage(context, browser), []];
  page.on("console", (message) => message.type() === "log" && lines.push(message.text()));
  await page.goto(url);
  await until(() => lines.length + page.errors.length > 0);
  assert.deepEqual([lines, page.errors], [[printed], []]);
}

test("the example runs in Node, from either entry", () => {
  assert.equal(run(process.execPath, "main.js"), printed);
  write("whole.js", examples[0].replace('"sinew/physics"', '"sinew"'));
  assert.equal(run(process.execPath, "whole.js"), printed);
});

test("every example in the docs fits the package's types", () => {
  const names = examples.map((example, index) => (write(`example${index}.ts`, example), `example${index}.ts`));
  const options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"];
  assert.equal(run(process.execPath, `${PACKAGE}/node_modules/typescript/bin/tsc`, ...options, ...names), "");
});

test("the example runs under Vite's development server", async (context) => {
  const server = await createServer({ root: project, logLevel: "error", server: { host: "127.0.0.1", port: 0 } });
  context.after(() => server.close());
  await assertPrints(context, (await server.listen()).resolvedUrls.local[0]);
});

test("the example runs as Vite builds it, which takes only the module that is used", async (context) => {
  await build({ root: project, logLevel: "error" });
  const modules = readdirSync(`${project}/dist/assets`).filter((it) => it.endsWith(".wasm"));
  assert.match(modules.join(), /^sinew_physics_bg[^,]*$/);
  const site = await serveFolder(`${project}/dist`);
  context.after(site.close);
  await assertPrints(context, site.url);
});

test("the example runs in a browser with no bundler", async (context) => {
  const map = { imports: { "sinew/physics": "./node_modules/sinew/dist/physics.js" } };
  const html = readFileSync(`${project}/index.html`, "utf8");
  write("bare.html", html.replace("<script", `<script type="importmap">${JSON.stringify(map)}</script><script`));
  const site = await serveFolder(project);
  context.after(site.close);
  await assertPrints(context, `${site.url}bare.html`);
});
