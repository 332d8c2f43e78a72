// usage: node read_atlas.mjs FILE
// Prints what spine-core makes of an .atlas file, with the quad that it would draw for each region.
import { readFileSync } from 'node:fs';
import { RegionAttachment, TextureAtlas, TextureFilter } from '@esotericsoftware/spine-core';

function describeRegion(region) {
  const { name, index, page, originalWidth: width, originalHeight: height } = region;
  const corners = [];
  const uvs = [];
  RegionAttachment.computeUVs(region, width / 2, height / 2, 1, 1, 0, width, height, corners, uvs);
  return {
    name, index, image: page.name, size: [width, height], split: region.values?.[region.names.indexOf('split')],
    vertices: corners.map((value, i) => (i % 2 ? height - value : value)), // Spine has y up
    uvs: uvs.map((value, i) => value * (i % 2 ? page.height : page.width)),
  };
}

const { pages, regions } = new TextureAtlas(readFileSync(process.argv[2], 'utf8'));
console.log(JSON.stringify({
  pages: pages.map(({ pma, minFilter, magFilter }) => ({ pma, filter: [TextureFilter[minFilter], TextureFilter[magFilter]] })),
  regions: regions.map(describeRegion),
}));
