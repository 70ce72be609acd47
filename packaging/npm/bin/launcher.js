#!/usr/bin/env node
// Starts the native program. It is what `git memory` runs wherever link.js has not replaced it.
"use strict";

const { spawn } = require("node:child_process");
const { nativeProgram } = require("../native.js");

/** @param {unknown} cause @returns {never} */
function fail(cause) {
  console.error(`git-memory: ${cause instanceof Error ? cause.message : cause}`);
  // Status 1 would be an answer: it stops a commit, and means "stale" to a script.
  process.exit(2);
}

try {
  const child = spawn(nativeProgram(), process.argv.slice(2), { stdio: "inherit" });
  // An engine stops its MCP server by signalling the one process that it started.
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
    process.on(signal, () => child.kill(signal));
  }
  child.on("error", fail);
  child.on("exit", (status, signal) => {
    process.exitCode = status ?? 2;
    if (signal) {
      process.removeAllListeners(signal);
      process.kill(process.pid, signal);
    }
  });
} catch (cause) {
  fail(cause);
}
