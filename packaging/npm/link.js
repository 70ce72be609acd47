// Runs after installing, and puts the native program in the launcher's place, so that `git memory`
// doesn't wait for Node to start. It downloads nothing, and the package works without it.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { nativeProgram } = require("./native.js");

// Only npm outside Windows makes a plain link to the launcher. The others write a script that gives it to Node.
const isLinked = process.platform !== "win32" && process.env.npm_config_user_agent?.startsWith("npm/");

if (isLinked) {
  const launcher = path.join(__dirname, "bin", "git-memory");
  const scratch = `${launcher}.new`;
  try {
    fs.linkSync(nativeProgram(), scratch);
    fs.renameSync(scratch, launcher);
  } catch (cause) {
    console.warn(`git-memory will start through Node: ${cause}`);
  }
  // Under `npm rebuild` both names are one file already, and renaming then leaves both.
  fs.rmSync(scratch, { force: true });
}
