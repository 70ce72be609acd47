// Finds the native program. Each platform's is in an optional dependency, and npm installs the one that fits.
"use strict";

const { name, optionalDependencies } = require(`${__dirname}/package.json`);

/** @returns {string} */
function nativeProgram() {
  const isWindows = process.platform === "win32";
  // Windows on Arm runs x64 programs.
  const platform = isWindows ? "win32-x64" : `${process.platform}-${process.arch}`;
  const dependency = `${name}-${platform}`;
  if (!(dependency in optionalDependencies)) {
    throw new Error(`${name} has no program for ${platform}. Build one from source with cargo.`);
  }
  try {
    return require.resolve(`${dependency}/bin/git-memory${isWindows ? ".exe" : ""}`);
  } catch (cause) {
    const next = `Install ${name} again on this machine, without --omit=optional.`;
    throw new Error(`The package ${dependency}, which holds the program, is missing. ${next}`, { cause });
  }
}

module.exports = { nativeProgram };
