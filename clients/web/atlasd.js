// Draws the sprites of an atlasd manifest in Pixi 8 and in Phaser 3 and 4, as meshes, so that tight and sliced
// atlases work there too. It imports nothing: copy it into your game. See docs/formats.md.

/**
 * @typedef {object} Sprite All lengths are texels, with y down.
 * @property {string} name
 * @property {number} page
 * @property {number[]} source_rect
 * @property {number[]} vertices
 * @property {number[]} uvs
 * @property {number[]} triangles
 * @property {number[]} pivot
 * @property {number[]} border left, top, right, bottom
 * @property {number} [scale]
 *
 * @typedef {object} Manifest
 * @property {string} name
 * @property {{premultiplied: boolean, filter: string, mipmaps: boolean}} settings
 * @property {{image: string, width: number, height: number}[]} pages
 * @property {Sprite[]} sprites
 *
 * @typedef {object} Shape A sprite in pixels of its source image, whatever scale it was packed at.
 * @property {number} page
 * @property {number} width
 * @property {number} height
 * @property {number[]} pivot a fraction of the size, from the top left
 * @property {number[]} positions x, y pairs, measured from the pivot
 * @property {number[]} uvs u, v pairs from 0 to 1, with v down
 * @property {number[]} triangles
 */

/** What does not depend on an engine. */
export class Atlas {
  /** @param {Manifest} manifest */
  constructor(manifest) {
    if (!Array.isArray(manifest?.sprites)) throw new Error('This is no atlasd manifest; load NAME.atlas.json');
    this.manifest = manifest;
    this.sprites = new Map(manifest.sprites.map((sprite) => [sprite.name, sprite]));
  }

  /** @param {string} name */
  sprite(name) {
    const sprite = this.sprites.get(name);
    if (!sprite) throw new Error(`The atlas "${this.manifest.name}" has no sprite "${name}"`);
    return sprite;
  }

  /**
   * A sprite with borders lies on its page whole and upright; `box` is where, in texels.
   * @param {string} name
   */
  nineSlice(name) {
    const { page, pivot, border, uvs, source_rect: [, , width, height], scale = 1 } = this.sprite(name);
    if (!border.some(Boolean)) throw new Error(`"${name}" has no border; give it one in atlasd.yaml`);
    return { page, pivot, border, scale, box: [uvs[0], uvs[1], width, height] };
  }

  /**
   * @param {string} name
   * @returns {Shape}
   */
  shape(name) {
    const sprite = this.sprite(name);
    const { page, pivot, triangles, scale = 1 } = sprite;
    const size = sprite.source_rect.slice(2).map((side) => side / scale);
    const pageSize = [this.manifest.pages[page].width, this.manifest.pages[page].height];
    const positions = sprite.vertices.map((value, i) => value / scale - pivot[i % 2] * size[i % 2]);
    const uvs = sprite.uvs.map((value, i) => value / pageSize[i % 2]);
    return { page, width: size[0], height: size[1], pivot, positions, uvs, triangles };
  }

  /**
   * The names of an animation's frames in the order of their numbers: "walk" gives walk_1, walk_2 ... walk_10.
   * @param {string} animation
   * @returns {string[]}
   */
  frames(animation) {
    const frames = [...this.sprites.keys()].flatMap((name) => {
      const [, start, digits] = /^(.*?)[-_./ ]*(\d+)$/s.exec(name) ?? [];
      return start === animation ? [{ name, number: Number(digits) }] : [];
    });
    return frames.sort((a, b) => a.number - b.number).map(({ name }) => name);
  }
}

/**
 * @param {string} manifestUrl
 * @param {string} image
 */
function pageUrl(manifestUrl, image) {
  return manifestUrl.replace(/[^/?#]*([?#].*)?$/, '') + encodeURIComponent(image);
}

/**
 * @typedef {'Assets' | 'Mesh' | 'MeshGeometry' | 'NineSliceSprite' | 'Rectangle' | 'Texture'} PixiNames
 * @typedef {Pick<typeof import('pixi.js'), PixiNames>} Pixi
 */

export class PixiAtlas extends Atlas {
  /** @type {Map<string, import('pixi.js').MeshGeometry>} */
  #geometries = new Map();

  /**
   * @param {Pixi} pixi
   * @param {string} url of NAME.atlas.json
   */
  static async load(pixi, url) {
    const { manifest } = new Atlas(await pixi.Assets.load(url));
    const { filter, premultiplied, mipmaps } = manifest.settings;
    const data = {
      scaleMode: filter === 'point' ? 'nearest' : 'linear',
      alphaMode: premultiplied ? 'premultiplied-alpha' : 'premultiply-alpha-on-upload',
      autoGenerateMipmaps: mipmaps,
    };
    const pages = manifest.pages.map(({ image }) => pixi.Assets.load({ src: pageUrl(url, image), data }));
    return new PixiAtlas(pixi, manifest, await Promise.all(pages));
  }

  /**
   * @param {Pixi} pixi
   * @param {Manifest} manifest
   * @param {import('pixi.js').Texture[]} pages
   */
  constructor(pixi, manifest, pages) {
    super(manifest);
    this.pixi = pixi;
    this.pages = pages;
  }

  /**
   * A new mesh, whose position is that of the sprite's pivot.
   * @param {string} name
   */
  create(name) {
    return new this.pixi.Mesh(this.#picture(name));
  }

  /**
   * Makes a mesh show another sprite, such as an animation's next frame.
   * @param {import('pixi.js').Mesh} mesh
   * @param {string} name
   */
  show(mesh, name) {
    return Object.assign(mesh, this.#picture(name));
  }

  /**
   * @param {string} name of a sprite with borders
   * @param {number} width
   * @param {number} height
   */
  createNineSlice(name, width, height) {
    const { NineSliceSprite, Rectangle, Texture } = this.pixi;
    const { page, pivot: [x, y], border, scale, box } = this.nineSlice(name);
    const { source } = this.pages[page];
    const [left, top, right, bottom] = border.map((side) => side / scale);
    const texture = new Texture({
      source,
      frame: new Rectangle(...box.map((length) => length / source.resolution)),
      orig: new Rectangle(0, 0, box[2] / scale, box[3] / scale),
      defaultAnchor: { x, y },
      defaultBorders: { left, top, right, bottom },
    });
    return new NineSliceSprite({ texture, width, height });
  }

  /** @param {string} name */
  #picture(name) {
    let geometry = this.#geometries.get(name);
    if (!geometry) {
      const { positions, uvs, triangles } = this.shape(name);
      geometry = new this.pixi.MeshGeometry({
        positions: new Float32Array(positions), uvs: new Float32Array(uvs), indices: new Uint32Array(triangles),
      });
      geometry.batchMode = 'batch'; // by default a mesh of over 100 vertices takes a draw call of its own
      this.#geometries.set(name, geometry);
    }
    return { geometry, texture: this.pages[this.sprite(name).page] };
  }
}

/**
 * @typedef {import('phaser').Scene} Scene
 * @typedef {import('phaser').GameObjects.Mesh2D} Mesh2D Phaser 4's mesh
 *
 * @typedef {object} Mesh3 what is used of Phaser 3's mesh
 * @property {boolean} hideCCW
 * @property {(key: string, frame: string) => void} setTexture
 * @property {(width: number, height: number) => void} setSize
 * @property {(width: number, height: number) => void} setOrtho
 * @property {() => void} clear
 * @property {(vertices: number[], uvs: number[], indices: number[]) => void} addVertices
 * @property {() => void} preUpdate
 */

const PHASER_WEBGL = 2;
const PHASER_NEAREST = 1;

export class PhaserAtlas extends Atlas {
  /**
   * Queues the manifest and its pages. Call it in a scene's preload().
   * @param {Scene} scene
   * @param {string} key
   * @param {string} url of NAME.atlas.json
   */
  static preload({ load, cache }, key, url) {
    const { path } = load;
    load.json(key, url);
    load.once(`filecomplete-json-${key}`, () => {
      const { pages } = new Atlas(cache.json.get(key)).manifest;
      const laterPath = load.path;
      load.setPath(path);
      pages.forEach(({ image }, page) => load.image(`${key}#${page}`, pageUrl(url, image)));
      load.setPath(laterPath);
    });
  }

  /**
   * @param {Scene} scene
   * @param {string} key as given to preload
   */
  constructor(scene, key) {
    super(scene.cache.json.get(key));
    const { filter, premultiplied } = this.manifest.settings;
    if (scene.renderer.type !== PHASER_WEBGL) throw new Error('Phaser draws meshes only with WebGL');
    if (premultiplied) throw new Error('Phaser premultiplies pages itself; pack with premultiplied off');
    this.scene = scene;
    this.pageKeys = this.manifest.pages.map((_, page) => `${key}#${page}`);
    if (filter === 'point') this.pageKeys.forEach((page) => scene.textures.get(page).setFilter(PHASER_NEAREST));
  }

  /**
   * Adds a mesh to the scene, with the sprite's pivot at x, y.
   * @param {number} x
   * @param {number} y
   * @param {string} name
   */
  add(x, y, name) {
    const page = this.pageKeys[this.sprite(name).page];
    /** @type {Scene['add'] & {mesh?: (x: number, y: number) => Mesh3}} */
    const factory = this.scene.add;
    if (!factory.mesh2d && !factory.mesh) throw new Error('Phaser 4.0 and 4.1 have no meshes; use 4.2 or later');
    return this.show(factory.mesh?.(x, y) ?? factory.mesh2d(x, y, page, [], [], true), name);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {string} name of a sprite with borders
   * @param {number} width
   * @param {number} height
   */
  addNineSlice(x, y, name, width, height) {
    const { page, pivot, border: [left, top, right, bottom], scale, box } = this.nineSlice(name);
    const key = this.pageKeys[page];
    const frame = `#${name}`;
    this.scene.textures.get(key).add(frame, 0, box[0], box[1], box[2], box[3]); // Phaser ignores a repeat
    const slices = this.scene.add.nineslice(x, y, key, frame, width * scale, height * scale, left, right, top, bottom);
    return slices.setOrigin(pivot[0], pivot[1]).setScale(1 / scale);
  }

  /**
   * Makes a mesh show another sprite, such as an animation's next frame.
   * @template {Mesh2D | Mesh3} Mesh
   * @param {Mesh} mesh
   * @param {string} name
   */
  show(mesh, name) {
    const shape = this.shape(name);
    mesh.setTexture(this.pageKeys[shape.page], '__BASE');
    mesh.setSize(shape.width, shape.height);
    if ('setOrtho' in mesh) fillMesh3(mesh, shape);
    else fillMesh2D(mesh, shape);
    return mesh;
  }
}

/**
 * @param {Mesh2D} mesh
 * @param {Shape} shape
 */
function fillMesh2D(mesh, { positions, uvs, triangles, pivot }) {
  mesh.vertices = positions.flatMap((x, i) => (i % 2 ? [] : [x, positions[i + 1], uvs[i], uvs[i + 1]]));
  mesh.indices = triangles.flatMap((corner, i) => (i % 3 === 2 ? [corner, 0] : corner)); // 0 is the texture's source
  mesh.setOrigin(pivot[0], pivot[1]); // it moves nothing, but getBounds reads it
  mesh.buildOrderedIndices(1, true);
}

/**
 * Phaser 3's mesh is a 3D model with y up. A projection as large as the mesh makes its units pixels.
 * @param {Mesh3} mesh
 * @param {Shape} shape
 */
function fillMesh3(mesh, { width, height, positions, uvs, triangles }) {
  mesh.hideCCW = false;
  mesh.setOrtho(width, height);
  mesh.clear();
  mesh.addVertices(positions.map((value, i) => (i % 2 ? -value : value)), uvs, triangles);
  mesh.preUpdate(); // projects the vertices now, rather than a frame late
}
