#!/usr/bin/env node
// The crlint command of the npm package. It runs the binary in the package for this platform.
"use strict";

const { spawn } = require("node:child_process");

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`crlint: ${message}`);
  process.exit(2);
}

/** @returns {string} */
function findBinary() {
  const name = `@crlint/${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${name}/crlint${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return fail(
      `the package ${name}, which holds the binary, is not installed. It is an optional dependency, so do not omit those. ` +
        "There is one for Linux and macOS on x64 and arm64, and for Windows on x64.",
    );
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });

// An editor stops its language server with a signal, which must not leave the binary running.
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(error.message));
child.on("exit", (status, signal) => {
  process.exitCode = status ?? 2;
  if (signal !== null) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});
