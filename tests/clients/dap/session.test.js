import { DebugClient } from "@vscode/debugadapter-testsupport";
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { env } from "node:process";
import test from "node:test";
import { URL, fileURLToPath } from "node:url";

const cwd = fileURLToPath(new URL("../../..", import.meta.url));
const source = { path: `${cwd}docs/guide/scan.rs` };
const scan = (n) =>
  `docs/guide/scan.rs block_scan --grid 2 --block 64 --arg u32:100=iota --arg u32:2=uninit --arg u64=${n}`.split(" ");

/** DebugClient itself can give an adapter only one argument. */
class Client extends DebugClient {
  constructor(context) {
    super("", "", "warplab");
    this.adapter = spawn(env.WARPLAB_BINARY, ["debug", "--dap"], { stdio: ["pipe", "pipe", "inherit"] });
    this.connect(this.adapter.stdout, this.adapter.stdin);
    context.after(() => this.adapter.kill());
  }

  async open(args) {
    assert.ok((await this.initializeRequest()).body.supportsStepBack);
    await Promise.all([once(this, "initialized"), this.send("launch", { args, cwd })]);
  }

  /** Sends a request that runs the launch, and gives the stop with its innermost frame. */
  async go(command, threadId) {
    const [[stopped]] = await Promise.all([once(this, "stopped"), this.send(command, { threadId })]);
    const stack = await this.stackTraceRequest({ threadId: stopped.body.threadId });
    return { ...stopped.body, frame: stack.body.stackFrames[0] };
  }

  async children({ variablesReference }) {
    const { body } = await this.variablesRequest({ variablesReference });
    return Object.fromEntries(body.variables.map((variable) => [variable.name, variable]));
  }

  async value(expression, frame) {
    return (await this.evaluateRequest({ expression, frameId: frame.id, context: "repl" })).body.result;
  }
}

const patient = { timeout: 300_000 };

test("a session stops in one block, shows its warps, and steps both ways", patient, async (context) => {
  const client = new Client(context);
  await client.open(scan(100));
  const breakpoints = [{ line: 14, condition: "block 1 warp 1" }, { line: 2 }];
  const set = (await client.setBreakpointsRequest({ source, breakpoints })).body.breakpoints;
  assert.deepEqual([set[0].verified, set[1].verified], [true, false]);

  const { reason, threadId, frame } = await client.go("configurationDone");
  assert.deepEqual([reason, threadId, frame.name, frame.line, frame.source.path], ["breakpoint", 2, "block_scan", 14, source.path]);
  const { threads } = (await client.threadsRequest()).body;
  assert.equal(threads.length, 2);
  assert.match(threads[0].name, /^block 1, warp 0: waiting at the barrier/);

  const [lane, lanes, memory] = (await client.scopesRequest({ frameId: frame.id })).body.scopes;
  const locals = await client.children(lane);
  assert.deepEqual([locals.i.value, locals.v.value, locals.x.value], ["96", "95", "&x[0]"]);
  assert.equal((await client.children((await client.children(lanes)).v))["lane 3"].value, "98");
  assert.equal((await client.children((await client.children(memory)).sums))["[1]"].value, "<uninitialised>");

  const next = await client.go("next", threadId);
  assert.deepEqual([next.frame.line, await client.value("s[t]", next.frame)], [15, "191"]);
  assert.match(await client.value("who s[t]", next.frame), /191, by thread 32 of block 1/);
  const back = await client.go("stepBack", threadId);
  assert.deepEqual([back.frame.line, await client.value("s[t]", back.frame)], [14, "96"]);
  assert.equal(await client.value("d", (await client.go("continue", threadId)).frame), "2");
  assert.equal(await client.value("d", (await client.go("reverseContinue", threadId)).frame), "1");
  await assert.rejects(client.value("nothing", frame), /no `nothing` is in scope/);

  await client.setBreakpointsRequest({ source, breakpoints: [] });
  await Promise.all([once(client, "terminated"), client.continueRequest({ threadId })]);
  const [[code]] = await Promise.all([once(client.adapter, "exit"), client.disconnectRequest()]);
  assert.equal(code, 0);
});

test("a condition may test the kernel's variables", patient, async (context) => {
  const client = new Client(context);
  await client.open(scan(100));
  await client.setBreakpointsRequest({ source, breakpoints: [{ line: 14, condition: "i == 70 && d > 2" }] });
  const { frame } = await client.go("configurationDone");
  assert.deepEqual([await client.value("t", frame), await client.value("d", frame)], ["6", "4"]);

  // The editor replaces only the breakpoints that it set.
  await client.value("break 18 if i == 99", frame);
  await client.setBreakpointsRequest({ source, breakpoints: [] });
  const last = await client.go("continue", 1);
  assert.deepEqual([last.frame.line, await client.value("i", last.frame)], [18, "99"]);
});

test("a finding is an exception", patient, async (context) => {
  const client = new Client(context);
  await client.open(scan(101));
  const { reason, text, frame } = await client.go("configurationDone");
  assert.deepEqual([reason, frame.line, await client.value("i", frame)], ["exception", 8, "100"]);
  assert.match(text, /out-of-bounds/);
});

test("a launch that cannot be made says why", patient, async (context) => {
  await assert.rejects(new Client(context).open(scan(100).slice(0, -2)), /takes 3 parameters/);
});
