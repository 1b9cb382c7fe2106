// Drives `websift mcp` with the official TypeScript client. mcp_test.go runs it.
import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const program = process.env.WEBSIFT;
const outer = mkdtempSync(join(tmpdir(), "websift-"));
const root = join(outer, "root");
cpSync(process.env.EXAMPLES, root, { recursive: true });
writeFileSync(join(outer, "secret.html"), "<h1>Secret</h1><p>The key to the mill lies under the third stone from the left of the gate.");
writeFileSync(join(outer, "outer.sift"), "<h1><variable name=title>");
mkdirSync(join(root, "linked"));
symlinkSync(join(outer, "secret.html"), join(root, "linked", "page.html"));
symlinkSync(outer, join(root, "up"));
symlinkSync(join(outer, "outer.sift"), join(root, "link.sift"));

let requests = 0;
const site = createServer((request, response) => {
  requests++;
  const path = join(root, "jobs", new URL(request.url, "http://site").pathname.replace(/\/$/, "/index.html"));
  response.writeHead(existsSync(path) ? 200 : 404, { "Content-Type": "text/html" }).end(existsSync(path) ? readFileSync(path) : "");
});
await new Promise((listening) => site.listen(0, "127.0.0.1", listening));
const url = `http://127.0.0.1:${site.address().port}/`;

const clients = [];
async function connect(...flags) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: program, args: ["mcp", "--root", root, "--delay", "0", ...flags], env: process.env }));
  clients.push(client);
  const raw = (name, args) => client.callTool({ name, arguments: args });
  return {
    client,
    async call(name, args) {
      const answer = await raw(name, args);
      assert.ok(!answer.isError, answer.content[0].text);
      assert.ok(answer.content[0].text.length < 40_000);
      assert.deepEqual(JSON.parse(answer.content[0].text), answer.structuredContent);
      return answer.structuredContent;
    },
    async refuses(name, args, why) {
      const answer = await raw(name, args);
      assert.ok(answer.isError, answer.content[0].text);
      assert.match(answer.content[0].text, why);
      assert.doesNotMatch(answer.content[0].text, /third stone/);
    },
  };
}
const { client, call, refuses } = await connect();

after(async () => {
  await Promise.all(clients.map((one) => one.close()));
  site.close();
  rmSync(outer, { recursive: true });
});

test("the tools describe themselves", async () => {
  const { tools } = await client.listTools();
  assert.deepEqual(tools.map((tool) => tool.name).sort(), ["check", "extract", "learn", "match", "products", "read", "repair", "tables"]);
  for (const tool of tools) {
    assert.ok(tool.description.length > 60 && tool.inputSchema.properties.inputs, tool.name);
    for (const [name, property] of Object.entries(tool.inputSchema.properties)) assert.ok(property.description, name);
  }
});

test("one page teaches a template, which is then used by name, checked and repaired", async () => {
  const [page] = (await call("read", { inputs: ["films/1.html"], plain: true })).results;
  assert.match(page.text, /Ilse Varnhagen/);
  const learned = await call("learn", { inputs: ["films"], examples: { name: "The Salt Cartographer", director: "Ilse Varnhagen" }, output: "films" });
  assert.equal(learned.saved, "films.sift");
  assert.deepEqual(learned.results.map((field) => field.pages), [8, 8]);
  await refuses("learn", { inputs: ["films"], example: ["name=The Salt Cartographer"], output: "films" }, /exists/);

  const first = await call("match", { template: "films", inputs: ["films"], limit: 5 });
  assert.deepEqual(first.results[0], { source: "films/1.html", fields: { director: "Ilse Varnhagen", name: "The Salt Cartographer" } });
  assert.match(first.left_out, /3 of the 8 results/);
  const rest = await call("match", { cursor: first.next_cursor });
  assert.deepEqual([rest.results.length, rest.next_cursor, rest.left_out], [3, undefined, undefined]);

  const changed = { template: "films", inputs: ["films-redesigned"], records: first.results };
  assert.equal((await call("check", changed)).drift, true);
  await call("repair", { ...changed, output: "films", overwrite: true });
  assert.equal((await call("check", changed)).drift, false);
  await refuses("match", { template: "flims", inputs: ["films"] }, /saved templates are: .*films\.sift/);
  await refuses("match", { cursor: "99-1" }, /unknown or too old/);
});

test("extract, products and tables", async () => {
  const found = await call("extract", { inputs: ["films"], fields: ["title", "salary"], rows: true });
  assert.deepEqual(found.results[0], { source: "films/1.html", title: "The Salt Cartographer", salary: null });
  assert.match(found.warnings[0], /salary/);
  assert.ok((await call("products", { inputs: ["shop/kitchen.html"] })).results.every((product) => product.name && product.price));
  assert.ok((await call("tables", { inputs: ["films/1.html"], table: 1 })).results[0].rows.length > 0);
});

test("a long text or table comes in pieces, and none is lost", async () => {
  const lines = Array.from({ length: 2000 }, (_, n) => `Line ${n} says "é" of the river, and of the mill that stands beside it.`);
  writeFileSync(join(root, "long.html"), `<meta charset=utf-8><h1>Long</h1><article>${lines.map((line) => `<p>${line}</p>`).join("")}</article>`);
  writeFileSync(join(root, "grid.html"), `<meta charset=utf-8><table><tr><th>No<th>Line${lines.map((line, n) => `<tr><td>${n}<td>${line}`).join("")}</table>`);
  async function pieces(name, args) {
    const all = [];
    for (let answer = await call(name, args); ; answer = await call(name, { cursor: answer.next_cursor })) {
      all.push(...answer.results);
      if (!answer.next_cursor) return all;
      assert.match(answer.left_out, /the rest of the last result/);
    }
  }
  assert.equal((await pieces("read", { inputs: ["long.html"], plain: true })).map((piece) => piece.text ?? "").join(""), lines.join("\n\n"));
  assert.deepEqual((await pieces("tables", { inputs: ["grid.html"] })).flatMap((piece) => piece.rows ?? []).map((row) => row[1]), lines);
});

test("nothing outside the root is read", async () => {
  for (const input of ["../secret.html", join(outer, "secret.html"), "up/secret.html", "up", "linked", "linked/page.html", "-", "@list"]) {
    await refuses("read", { inputs: [input] }, /under --root/);
  }
  for (const template of ["../outer", "link", `<a bind:href=x follow:href=../outer.sift>`]) {
    await refuses("match", { template, inputs: ["films"] }, /under --root/);
  }
  await refuses("learn", { inputs: ["films"], examples: "../secret.html" }, /under --root/);
});

test("fields are taken as a model may write them", async () => {
  const found = await call("extract", { inputs: ["films/1.html"], fields: ["title,director"] });
  assert.equal(found.results[0].fields.director, "Ilse Varnhagen");
  const learned = await call("learn", { inputs: ["films"], examples: { source: "Ilse Varnhagen" } });
  assert.deepEqual(learned.results.map((field) => field.pages), [8]);
});

test("only templates are written, and only there", async () => {
  for (const output of ["../new", "up/new", "films/1.html", "link", ".hidden.sift"]) {
    await refuses("learn", { inputs: ["films"], example: ["name=The Salt Cartographer"], output, overwrite: true }, /--root|only templates|is a link/);
  }
  assert.ok(!existsSync(join(outer, "new.sift")));
  assert.equal(readFileSync(join(outer, "outer.sift"), "utf8"), "<h1><variable name=title>");
});

test("a private address needs --allow-private", async () => {
  await refuses("read", { inputs: [url] }, /private address/);
  await refuses("extract", { inputs: [url], paginate: true }, /private address/);
  const followed = await call("match", { template: "<a bind:href=x follow:href=film.sift>", inputs: ["jobs/index.html"], "base-url": url });
  assert.match(followed.warnings.join(), /private address/);
  assert.equal(requests, 0);

  const trusting = await connect("--allow-private");
  const jobs = await trusting.call("extract", { inputs: [url], paginate: true, details: true, rows: true, "save-template": "jobs" });
  assert.equal(jobs.total, 20);
  assert.deepEqual((await trusting.call("match", { inputs: [url], template: "jobs", rows: true })).results, jobs.results);
});

test("--db adds search and changes", async () => {
  const db = join(outer, "shop.db");
  const kitchen = join(root, "shop", "kitchen.html");
  const store = () => execFileSync(program, ["products", kitchen, "--db", db, "--format", "jsonl"], { encoding: "utf8" });
  const { name, price } = JSON.parse(store().split("\n")[0]);
  writeFileSync(kitchen, readFileSync(kitchen, "utf8").replace(price, "77.70"));
  store();
  const stored = await connect("--db", db);
  assert.equal((await stored.call("search", { query: name, "min-price": 77 })).results[0].name, name);
  assert.deepEqual((await stored.call("changes", {})).results.map((change) => change.field), ["price"]);
});
