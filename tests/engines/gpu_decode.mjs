// Reads KTX2 files with Khronos's libktx (which Pixi ships) and decodes their levels with the browser's WebGL.
// usage: node gpu_decode.mjs JOBS, where JOBS is JSON: [{"path": ..., "etc1": whether to insist on plain ETC1}]
// Prints, for each, what libktx says of it and its levels as RGBA in base64.
import { readFileSync } from 'node:fs';
import { withBrowser } from '../support/browser.mjs';

const LIBKTX = '/project/node_modules/pixi.js/transcoders/ktx/libktx';

/** Runs in the page, and leaves `decode` there. */
async function prepare(wasm) {
  const ktx = await globalThis.LIBKTX({ locateFile: () => wasm });
  const gl = document.createElement('canvas').getContext('webgl2');
  const [s3tc, s3tcSrgb, etc1, etc2, astc] = ['s3tc', 's3tc_srgb', 'etc1', 'etc', 'astc']
    .map((name) => gl.getExtension(`WEBGL_compressed_texture_${name}`));

  // By VkFormat.
  const formats = {
    2: { internal: gl.RGBA4, layout: gl.RGBA, type: gl.UNSIGNED_SHORT_4_4_4_4 },
    4: { internal: gl.RGB565, layout: gl.RGB, type: gl.UNSIGNED_SHORT_5_6_5 },
    9: { internal: gl.R8, layout: gl.RED },
    23: { internal: gl.RGB8, layout: gl.RGB },
    29: { internal: gl.SRGB8, layout: gl.RGB, srgb: true },
    37: { internal: gl.RGBA8, layout: gl.RGBA },
    43: { internal: gl.SRGB8_ALPHA8, layout: gl.RGBA, srgb: true },
  };
  const addPair = (vkFormat, linear, srgb) => {
    formats[vkFormat] = { internal: linear };
    formats[vkFormat + 1] = { internal: srgb, srgb: true };
  };
  addPair(131, s3tc.COMPRESSED_RGB_S3TC_DXT1_EXT, s3tcSrgb.COMPRESSED_SRGB_S3TC_DXT1_EXT);
  addPair(137, s3tc.COMPRESSED_RGBA_S3TC_DXT5_EXT, s3tcSrgb.COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT);
  addPair(147, etc2.COMPRESSED_RGB8_ETC2, etc2.COMPRESSED_SRGB8_ETC2);
  addPair(151, etc2.COMPRESSED_RGBA8_ETC2_EAC, etc2.COMPRESSED_SRGB8_ALPHA8_ETC2_EAC);
  ['4x4', '5x4', '5x5', '6x5', '6x6', '8x5', '8x6', '8x8', '10x5', '10x6', '10x8', '10x10', '12x10', '12x12']
    .forEach((block, i) => addPair(157 + 2 * i, astc[`COMPRESSED_RGBA_ASTC_${block}_KHR`],
      astc[`COMPRESSED_SRGB8_ALPHA8_ASTC_${block}_KHR`]));

  const program = gl.createProgram();
  for (const [kind, source] of [
    [gl.VERTEX_SHADER, 'void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }'],
    [gl.FRAGMENT_SHADER, `precision highp float; uniform highp sampler2D page; uniform int level; out vec4 colour;
      void main() { colour = texelFetch(page, ivec2(gl_FragCoord.xy), level); }`],
  ]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, `#version 300 es\n${source}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.bindRenderbuffer(gl.RENDERBUFFER, gl.createRenderbuffer());

  const upload = ({ internal, layout, type }, level, width, height, bytes) => {
    if (!layout) return gl.compressedTexImage2D(gl.TEXTURE_2D, level, internal, width, height, 0, bytes);
    const data = type ? new Uint16Array(bytes.buffer) : bytes;
    gl.texImage2D(gl.TEXTURE_2D, level, internal, width, height, 0, layout, type ?? gl.UNSIGNED_BYTE, data);
  };
  const readBack = ({ srgb }, level, width, height) => {
    gl.renderbufferStorage(gl.RENDERBUFFER, srgb ? gl.SRGB8_ALPHA8 : gl.RGBA8, width, height);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER,
      gl.getParameter(gl.RENDERBUFFER_BINDING));
    gl.viewport(0, 0, width, height);
    gl.uniform1i(gl.getUniformLocation(program, 'level'), level);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    const texels = new Uint8Array(4 * width * height);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, texels);
    return { width, height, texels: btoa(Array.from(texels, (byte) => String.fromCharCode(byte)).join('')) };
  };

  globalThis.decode = ({ contents, plainEtc1 }) => {
    const file = new ktx.ktxTexture(Uint8Array.from(atob(contents), (letter) => letter.charCodeAt(0)));
    const format = plainEtc1 ? { internal: etc1.COMPRESSED_RGB_ETC1_WEBGL } : formats[file.vkFormat];
    const sizes = Array.from({ length: file.numLevels },
      (_, level) => [level, Math.max(file.baseWidth >> level, 1), Math.max(file.baseHeight >> level, 1)]);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, file.numLevels > 1 ? gl.NEAREST_MIPMAP_NEAREST : gl.NEAREST);
    for (const size of sizes) upload(format, ...size, file.getImageData(size[0], 0, 0).slice());
    const levels = sizes.map((size) => readBack(format, ...size));
    const error = gl.getError();
    if (error) throw new Error(`WebGL error ${error} for VkFormat ${file.vkFormat}`);
    return { vk_format: file.vkFormat, premultiplied: file.isPremultiplied, levels };
  };
}

const results = await withBrowser({}, async ({ open }) => {
  const page = await open();
  await page.addScriptTag({ url: `${LIBKTX}.js` });
  await page.evaluate(prepare, `${LIBKTX}.wasm`);
  const decoded = [];
  for (const { path, etc1 } of JSON.parse(process.argv[2])) {
    const job = { contents: readFileSync(path, 'base64'), plainEtc1: etc1 };
    decoded.push(await page.evaluate((sent) => globalThis.decode(sent), job));
  }
  return decoded;
});
console.log(JSON.stringify(results));
