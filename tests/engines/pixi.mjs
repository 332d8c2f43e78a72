// Runs in the browser: draws scenes with Pixi.
import * as PIXI from '/project/node_modules/pixi.js/dist/pixi.min.mjs';
import { PixiAtlas } from '/project/clients/web/atlasd.js';

const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

async function fromSheets({ urls, textureOptions }) {
  const data = { textureOptions: { scaleMode: 'nearest', ...textureOptions } };
  const loaded = await Promise.all(urls.map((src) => PIXI.Assets.load({ src, data })));
  const sheets = loaded.flatMap((sheet) => [sheet, ...sheet.linkedSheets]);
  const textures = Object.assign({}, ...sheets.map((sheet) => sheet.textures));
  const animations = Object.assign({}, ...sheets.map((sheet) => sheet.animations));
  return {
    animations: mapValues(animations, (frames) => frames.map((texture) => texture?.label)),
    create: (name, size) => (size ? new PIXI.NineSliceSprite({ texture: textures[name], ...size }) : new PIXI.Sprite(textures[name])),
  };
}

async function fromManifest({ urls }) {
  const atlas = await PixiAtlas.load(PIXI, urls[0]);
  return {
    animations: { 'hero/walk': atlas.frames('hero/walk') },
    create: (name, size) => (size ? atlas.createNineSlice(name, size.width, size.height) : atlas.show(atlas.create('wedge'), name)),
  };
}

export async function start(side, background) {
  PIXI.extensions.add(PIXI.loadDDS);
  const renderer = await PIXI.autoDetectRenderer({ width: side, height: side, background: `rgb(${background})`, preference: 'webgl' });
  return async (scene) => {
    const { animations, create } = await (scene.loader === 'manifest' ? fromManifest : fromSheets)(scene);
    const { zoom } = scene;
    const stage = new PIXI.Container({ scale: zoom });
    for (const { name, width, height, stretched, pivotX, pivotY } of scene.cells) {
      const size = stretched && { width: width / zoom, height: height / zoom };
      stage.addChild(create(name, size)).position.set(pivotX / zoom, pivotY / zoom);
    }
    renderer.render(stage);
    return { animations, picture: renderer.canvas.toDataURL() };
  };
}
