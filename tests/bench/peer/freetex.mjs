// usage: node freetex.mjs PACKER METHOD IN OUT
// Packs a folder with free-tex-packer at the benchmark's settings, and prints its page area and PNG bytes.
import fs from 'node:fs';
import path from 'node:path';
import core from 'free-tex-packer-core';

const [packer, packerMethod, source, output] = process.argv.slice(2);
const images = fs.readdirSync(source, { recursive: true }).filter((name) => name.endsWith('.png')).sort()
  .map((name) => ({ path: name, contents: fs.readFileSync(path.join(source, name)) }));
const files = await core.packAsync(images, {
  packer, packerMethod, exporter: 'JsonHash', width: 2048, height: 2048,
  padding: 1, // it pads every side of each sprite, so this leaves two texels between them
  allowRotation: true, allowTrim: true, detectIdentical: true,
});
fs.mkdirSync(output, { recursive: true });
files.forEach((file) => fs.writeFileSync(path.join(output, file.name), file.buffer));
const pages = files.filter((file) => file.name.endsWith('.png')).map((file) => file.buffer);
console.log(JSON.stringify({
  area: pages.reduce((sum, png) => sum + png.readUInt32BE(16) * png.readUInt32BE(20), 0),
  bytes: pages.reduce((sum, png) => sum + png.length, 0),
}));
