// Every shader gives premultiplied colours, and smooths its own edges. Lengths are in cells unless they say otherwise.

import { SHAPES } from '../../../formats/look/shapes.ts'

export interface Source {
  readonly vertex: string
  readonly fragment: string
}

const COMMON = `#version 300 es
precision highp float;
// The middle of the view, and device pixels to a cell.
uniform vec3 camera;
vec4 premultiplied(vec4 colour) { return vec4(colour.rgb * colour.a, colour.a); }
float roundedBox(vec2 point, vec2 reach, float radius) {
  vec2 beyond = abs(point) - reach + radius;
  return length(max(beyond, 0.)) + min(max(beyond.x, beyond.y), 0.) - radius;
}
// How much of a pixel lies inside an edge that is this many pixels away.
float inside(float pixels) { return clamp(.5 - pixels, 0., 1.); }
`

const VERTEX = `${COMMON}
uniform vec2 screen;
vec4 projected(vec2 point) { return vec4((point - camera.xy) * camera.z * vec2(2., -2.) / screen, 0., 1.); }
// From 0 to 1 both ways, for a strip of four vertices.
vec2 corner() { return vec2(gl_VertexID & 1, gl_VertexID >> 1); }
`

const FRAGMENT = `${COMMON}
out vec4 result;
`

export const MARKS: Source = {
  vertex: `${VERTEX}
layout(location = 0) in vec2 origin;
layout(location = 1) in vec3 place;
layout(location = 2) in vec4 colour;
layout(location = 3) in vec4 style;
uniform float progress, smallest, arePoints;
out vec2 offset;
flat out vec4 fill;
// Half its width and half its quad's, in pixels; its shape; and 1 for no rim.
flat out vec4 form;
flat out vec2 heading;
void main() {
  float radius = .5 * max(place.z * camera.z, smallest);
  float reach = 1.15 * radius + .75;
  float angle = style.y * ${(2 * Math.PI) / 256};
  offset = (1. - arePoints) * (2. * corner() - 1.) * reach;
  fill = colour;
  form = vec4(radius, reach, style.x, style.z);
  heading = vec2(cos(angle), sin(angle));
  gl_PointSize = 2. * reach;
  gl_Position = projected(mix(origin, place.xy, progress) + offset / camera.z);
}`,
  fragment: `${FRAGMENT}
uniform float arePoints, ratio;
in vec2 offset;
flat in vec4 fill, form;
flat in vec2 heading;
float outline(vec2 point, int shape) {
  vec2 turned = vec2(dot(point, heading), abs(dot(point, vec2(-heading.y, heading.x))));
  if (shape == ${SHAPES.indexOf('square')}) return roundedBox(point, vec2(1.), .25);
  if (shape == ${SHAPES.indexOf('diamond')}) return (abs(point.x) + abs(point.y) - 1.1) * .707;
  if (shape == ${SHAPES.indexOf('ring')}) return abs(length(point) - .78) - .22;
  if (shape == ${SHAPES.indexOf('triangle')}) return max(dot(turned, vec2(.485, .875)) - .53, -turned.x - .65);
  if (shape == ${SHAPES.indexOf('arrow')})
    return max(dot(turned, vec2(.37, .929)) - .41, dot(turned, vec2(-.86, -.51)) - .35);
  return length(point) - 1.;
}
void main() {
  float radius = form.x;
  vec2 pixel = arePoints > 0. ? (2. * gl_PointCoord - 1.) * form.y : offset;
  float edge = outline(pixel / radius, int(form.z)) * radius;
  float rim = (1. - form.w) * smoothstep(2., 7., radius / ratio) * (1. - inside(edge + ratio));
  result = premultiplied(vec4(fill.rgb * (1. - .28 * rim), fill.a * inside(edge)));
}`,
}

export const BOXES: Source = {
  vertex: `${VERTEX}
layout(location = 0) in vec4 box;
layout(location = 1) in vec4 colour;
layout(location = 2) in vec4 lineColour;
layout(location = 3) in float rounding;
out vec2 offset;
flat out vec4 fill, line;
flat out vec3 form;
void main() {
  vec2 reach = .5 * box.zw * camera.z;
  offset = (2. * corner() - 1.) * (reach + 1.);
  fill = premultiplied(colour);
  line = premultiplied(lineColour) * smoothstep(1., 6., min(reach.x, reach.y));
  form = vec3(reach, min(rounding * camera.z, min(reach.x, reach.y)));
  gl_Position = projected(box.xy + .5 * box.zw + offset / camera.z);
}`,
  fragment: `${FRAGMENT}
uniform float ratio;
in vec2 offset;
flat in vec4 fill, line;
flat in vec3 form;
void main() {
  // Square boxes overlap by half a pixel, so that no seam shows where two meet.
  float edge = roundedBox(offset, form.xy, form.z) - (form.z > 0. ? 0. : .5);
  vec4 stroke = line * (1. - inside(edge + ratio));
  result = (stroke + fill * (1. - stroke.a)) * inside(edge);
}`,
}

export const LINES: Source = {
  vertex: `${VERTEX}
layout(location = 0) in vec4 origins;
layout(location = 1) in vec4 ends;
uniform float progress, width;
out float across;
void main() {
  vec4 now = mix(origins, ends, progress);
  vec2 along = normalize(now.zw - now.xy + 1e-6);
  across = (2. * corner().y - 1.) * (.5 * width + 1.);
  gl_Position = projected(mix(now.xy, now.zw, corner().x) + vec2(-along.y, along.x) * across / camera.z);
}`,
  fragment: `${FRAGMENT}
uniform vec4 colour;
uniform float width;
in float across;
void main() { result = premultiplied(colour) * inside(abs(across) - .5 * width); }`,
}

const RASTER_VERTEX = `${VERTEX}
// The left, the top and the cells to a sample.
uniform vec3 raster;
uniform vec2 samples;
out vec2 spot;
void main() {
  spot = corner() * samples;
  gl_Position = projected(raster.xy + spot * raster.z);
}`

const RASTER_FRAGMENT = `${FRAGMENT}
uniform sampler2D picture;
uniform vec3 raster;
uniform vec2 samples;
in vec2 spot;
float pixelsASample() { return camera.z * raster.z; }
vec4 blended(vec2 at) { return textureLod(picture, at / samples, max(0., -log2(pixelsASample()))); }
// Samples as squares, which blend only in the pixel where two meet.
vec4 crisp(vec2 at) {
  vec2 seam = floor(at + .5);
  return blended(seam + clamp((at - seam) * max(1., pixelsASample()), -.5, .5));
}
`

export const TERRAIN: Source = {
  vertex: RASTER_VERTEX,
  fragment: `${RASTER_FRAGMENT}
uniform vec4 colour, lineColour;
uniform float wallWidth, ratio;
// What is left of the walls once this much is shaved off every open side.
vec2 shaved(vec2 at, float by) {
  vec2 falling = min(crisp(at - by).rg, crisp(at + by).rg);
  return min(falling, min(crisp(at + vec2(by, -by)).rg, crisp(at + vec2(-by, by)).rg));
}
void main() {
  float pixel = ratio / pixelsASample();
  float inset = raster.z > 1. ? 0. : max(0., .5 - .5 * max(wallWidth, 1.2 * pixel));
  vec3 here = crisp(spot).rgb;
  vec2 wall = inset > 0. ? shaved(spot, inset) : here.rg;
  // Thick walls get an outline.
  float rim = inset > 0. || pixel > .4 ? 0. : smoothstep(.4, .15, pixel) * (wall.r - shaved(spot, pixel).r);
  // Glass is solid but clear, and smoke the reverse. Costly ground is only tinted.
  float cover = .45 * wall.r + .3 * wall.g + .25 * min(wall.r, wall.g);
  result = premultiplied(vec4(mix(colour.rgb, lineColour.rgb, rim * lineColour.a), colour.a * max(cover, .35 * here.b)));
}`,
}

const MAX_STOPS = 16
export const DRAWS = ['cells', 'smooth', 'dots'] as const

export const LAYER: Source = {
  vertex: RASTER_VERTEX,
  fragment: `${RASTER_FRAGMENT}
uniform vec4 stops[${MAX_STOPS}];
uniform float stopCount, draw;
void main() {
  bool areDots = draw == ${DRAWS.indexOf('dots')}. && pixelsASample() > 2.5 && raster.z == 1.;
  float level = 255. * (areDots ? blended(floor(spot) + .5) : draw == ${DRAWS.indexOf('smooth')}. ? blended(spot) : crisp(spot)).r;
  float along = max(0., level - 1.) / 254. * (stopCount - 1.);
  int below = min(int(along), int(stopCount) - 2);
  result = mix(premultiplied(stops[below]), premultiplied(stops[below + 1]), along - float(below)) * min(level, 1.);
  if (areDots) result *= inside((length(fract(spot) - .5) - .34) * pixelsASample());
}`,
}
