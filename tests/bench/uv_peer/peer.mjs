// Finds the largest density at which watlas (xatlas) fits islands on one page: node peer.mjs ISLANDS.json SIZE MARGIN
//
// ISLANDS.json has `uvs` in world units, `indices`, and the island of each triangle in `islands`. Only watlas's own
// work is timed. Prints one line of JSON: seconds, packs, and coverage.
import fs from 'node:fs';
import process from 'node:process';
import * as watlas from 'watlas';

const PRECISION = 1.005;
const [path, size, margin] = [process.argv[2], Number(process.argv[3]), Number(process.argv[4])];
const input = JSON.parse(fs.readFileSync(path, 'utf8'));
const uvs = new Float32Array(input.uvs);
const indices = new Uint32Array(input.indices);
await watlas.Initialize();

const started = process.hrtime.bigint();
const atlas = new watlas.Atlas();
atlas.addUvMesh({
  vertexUvData: uvs,
  vertexCount: uvs.length / 2,
  vertexStride: 8,
  indexData: indices,
  indexCount: indices.length,
  faceMaterialData: new Uint32Array(input.islands),
});
atlas.computeCharts({});

// Padding surrounds each island, so half the margin on each gives the margin between two. An island that is larger
// than the page is shrunk to fit, which is no longer one density: `longest` is the longest side of any least box.
let [fits, tooLarge] = [0.1, 1].map((coverage) => size * Math.sqrt(coverage / input.area));
tooLarge = Math.min(tooLarge, (size - margin) / input.longest);
fits = Math.min(fits, tooLarge / 2);
let packs = 0;
for (; tooLarge > fits * PRECISION; packs++) {
  const density = Math.sqrt(fits * tooLarge);
  atlas.packCharts({ resolution: size, texelsPerUnit: density, padding: margin / 2, bilinear: false });
  [fits, tooLarge] = atlas.atlasCount === 1 ? [density, tooLarge] : [fits, density];
}
const seconds = Number(process.hrtime.bigint() - started) / 1e9;
process.stdout.write(`${JSON.stringify({ seconds, packs, coverage: input.area * (fits / size) ** 2 })}\n`);
