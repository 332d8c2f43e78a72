// Runs in the browser: draws scenes with the Phaser that the page has loaded.
/* global Phaser */
import { PhaserAtlas } from '/project/clients/web/atlasd.js';

const folderOf = (url) => url.slice(0, url.lastIndexOf('/'));

const PRELOAD = {
  multiatlas({ load }, { key, urls: [atlas, animations] }) {
    load.multiatlas(key, atlas, folderOf(atlas));
    load.animation(animations, animations);
  },
  json: ({ load }, { key, urls: [image, json] }) => load.atlas(key, image, json),
  xml: ({ load }, { key, urls: [image, xml] }) => load.atlasXML(key, image, xml),
  manifest: (scene, { key, urls }) => PhaserAtlas.preload(scene, key, urls[0]),
};

function addMeshes(scene, { key, cells, zoom }) {
  const atlas = new PhaserAtlas(scene, key);
  const objects = cells.map(({ name, width, height, stretched, pivotX, pivotY }) => {
    const place = [pivotX / zoom, pivotY / zoom];
    return stretched ? atlas.addNineSlice(...place, name, width / zoom, height / zoom) : atlas.show(atlas.add(...place, 'wedge'), name);
  });
  scene.add.container(0, 0, objects).setScale(zoom);
  return { animations: { 'hero/walk': atlas.frames('hero/walk') } };
}

// Phaser takes no scale from an atlas, and no pivot from XML.
function addFrames(scene, { key, cells, loader }) {
  const texture = scene.textures.get(key);
  texture.setFilter(Phaser.Textures.NEAREST);
  for (const { name, x, y, width, height, stretched, pivotX, pivotY } of cells) {
    if (stretched) scene.add.nineslice(x, y, key, name, width, height).setOrigin(0);
    else if (loader === 'xml') scene.add.image(x, y, key, name).setOrigin(0);
    else scene.add.image(pivotX, pivotY, key, name);
  }
  const animations = scene.anims.anims.values().map(({ key: name, frames }) => [name, frames.map(({ frame }) => frame.name)]);
  return { animations: Object.fromEntries(animations), normalMaps: texture.dataSource.length };
}

export async function start(side, [red, green, blue]) {
  const game = await new Promise((postBoot) => new Phaser.Game({
    type: Phaser.WEBGL, width: side, height: side, backgroundColor: `rgb(${red},${green},${blue})`, banner: false,
    antialiasGL: false, audio: { noAudio: true }, fps: { limit: 20 }, callbacks: { postBoot },
  }));
  return async (job) => {
    const scene = await new Promise((resolve) => game.scene.add('test', {
      preload() { PRELOAD[job.loader](this, job); },
      create() { resolve(this); },
    }, true));
    const facts = (job.loader === 'manifest' ? addMeshes : addFrames)(scene, job);
    const picture = await new Promise((resolve) => game.events.once('postrender', () => resolve(game.canvas.toDataURL())));
    game.scene.remove('test');
    game.anims.anims.clear();
    game.textures.getTextureKeys().forEach((key) => game.textures.remove(key));
    game.cache.json.getKeys().forEach((key) => game.cache.json.remove(key));
    return { ...facts, picture };
  };
}
