// Prints the errors that Khronos's validator finds in each file, and fails if there are any.
import fs from 'node:fs/promises';
import path from 'node:path';
import process from 'node:process';
import validator from 'gltf-validator';

const ERROR = 0;

for (const file of process.argv.slice(2)) {
  const report = await validator.validateBytes(new Uint8Array(await fs.readFile(file)), {
    externalResourceFunction: async (/** @type {string} */ uri) =>
      new Uint8Array(await fs.readFile(path.resolve(path.dirname(file), decodeURIComponent(uri)))),
  });
  for (const issue of report.issues.messages) {
    if (issue.severity === ERROR) {
      process.stdout.write(`${file}: ${issue.pointer}: ${issue.message}\n`);
      process.exitCode = 1;
    }
  }
}
