// Brings Tiled's XML (.tmx, .tsx, .tx) to the shape of its JSON, so that one schema and one reader serve both.
import { XMLParser, XMLValidator } from 'fast-xml-parser'
import { InputError, messageOf } from '../../../sim/errors.ts'
import { printable, quote } from '../../problems.ts'
import { countOf, lineAt } from '../../text.ts'
import { MAX_XML_ELEMENTS } from '../limits.ts'

export type XmlRoot = 'map' | 'tileset' | 'template'

interface Element {
  readonly tag: string
  readonly attributes: Readonly<Record<string, string>>
  readonly children: readonly Element[]
  readonly text: string
}

/** The parser's form: `{ [tag]: children, ':@': attributes }` or `{ '#text': text }`. */
type ParsedNode = Record<string, unknown>
type Json = Record<string, unknown>

const NUMERIC_ATTRIBUTE = /^(id|gid|firstgid|x|y|(tile)?(width|height)|offset[xy]|rotation)$/
const LAYER_TYPES: ReadonlyMap<string, string> = new Map([
  ['layer', 'tilelayer'],
  ['objectgroup', 'objectgroup'],
  ['group', 'group'],
])

export function parseTiledXml(text: string, root: XmlRoot): unknown {
  // Tolerates the blank line that starts a template literal.
  const xml = text.trimStart()
  checkElements(xml)
  const verdict = XMLValidator.validate(xml)
  if (verdict !== true) {
    // For unclosed tags the validator gives line 1 and a list of them.
    if (verdict.err.msg.startsWith("Invalid '[")) {
      throw new InputError(`line ${lineAt(text, text.length)}: the file ends early; expected </${root}>`)
    }
    const skippedLines = lineAt(text, text.length - xml.length) - 1
    throw new InputError(`line ${verdict.err.line + skippedLines}: expected valid XML (${printable(verdict.err.msg)})`)
  }
  const [element] = parseElements(xml)
  if (element?.tag !== root)
    throw new InputError(`found the element ${quote(element?.tag)}; expected Tiled's <${root}>`)
  return { map: mapOf, tileset: tilesetOf, template: templateOf }[root](element)
}

/** The parser builds the whole tree before anything in it can be counted. A tile of a layer stays text, and has no id. */
function checkElements(xml: string): void {
  if (countOf(/<(?!\/|tile(?:\s+gid\s*=|\s*\/>))/g, xml, MAX_XML_ELEMENTS) > MAX_XML_ELEMENTS)
    throw new InputError(`too many XML elements; expected at most ${MAX_XML_ELEMENTS.toLocaleString('en-US')} a file`)
}

/** What `checkElements` took for a layer's tile must not reach the tree. */
function refuseStrayTile(tag: string, _path: unknown, attributes: Element['attributes'] = {}): string {
  if (tag === 'tile' && ('gid' in attributes || !('id' in attributes)))
    throw new InputError("a <tile> outside a layer's data has an id, and no gid")
  return tag
}

function parseElements(xml: string): readonly Element[] {
  const parser = new XMLParser({
    preserveOrder: true,
    ignoreAttributes: false,
    attributeNamePrefix: '',
    parseTagValue: false,
    trimValues: false,
    ignorePiTags: true,
    ignoreDeclaration: true,
    // Needed for numeric references such as &#10;.
    htmlEntities: true,
    // Tile data stays raw text: parsing it takes about forty times the time and the memory.
    stopNodes: ['..data', 'chunk'],
    updateTag: refuseStrayTile,
  })
  try {
    return elementOf('', {}, parser.parse(xml)).children
  } catch (error) {
    throw new InputError(`expected XML as Tiled writes it (${printable(messageOf(error))})`)
  }
}

function elementOf(tag: string, attributes: Element['attributes'], nodes: readonly ParsedNode[]): Element {
  const children: Element[] = []
  let text = ''
  for (const { ':@': childAttributes = {}, ...node } of nodes) {
    const [[name, content]] = Object.entries(node)
    if (name === '#text') text += content
    else children.push(elementOf(name, childAttributes as Element['attributes'], content as ParsedNode[]))
  }
  return { tag, attributes, children, text }
}

function all(element: Element, tag: string): Element[] {
  return element.children.filter(child => child.tag === tag)
}

/** Text that is not a number stays text, for the schema to complain of. */
function numberOrText(text: string): number | string {
  return text.trim() !== '' && Number.isFinite(Number(text)) ? Number(text) : text
}

/** An element's attributes and custom properties. */
function fieldsOf(element: Element): Json {
  const attributes = Object.entries(element.attributes).map(([name, value]) => [
    name,
    NUMERIC_ATTRIBUTE.test(name) ? numberOrText(value) : value,
  ])
  const properties = all(element, 'properties').flatMap(list => all(list, 'property').map(propertyOf))
  return { ...Object.fromEntries(attributes), properties }
}

function propertyOf({ attributes, text }: Element): Json {
  // A value of several lines is written as the element's text.
  const { name, type = 'string', value = text } = attributes
  if (type === 'class' || type === 'list') return { name }
  if (type === 'bool') return { name, value: /^(true|1)$/i.test(value.trim()) }
  return { name, value: ['int', 'float', 'object'].includes(type) ? numberOrText(value) : value }
}

function mapOf(map: Element): Json {
  return {
    ...fieldsOf(map),
    infinite: /^(true|1)$/.test(map.attributes.infinite ?? ''),
    tilesets: all(map, 'tileset').map(tilesetOf),
    layers: layersOf(map),
  }
}

function layersOf(parent: Element): Json[] {
  return parent.children
    .filter(child => LAYER_TYPES.has(child.tag))
    .map(layer => ({
      ...fieldsOf(layer),
      ...all(layer, 'data').map(dataOf)[0],
      type: LAYER_TYPES.get(layer.tag),
      objects: all(layer, 'object').map(objectOf),
      layers: layersOf(layer),
    }))
}

function dataOf({ attributes: { encoding, compression }, text }: Element): Json {
  const tilesOf = (raw: string): string | unknown[] => {
    const content = raw.replace(/<!--.*?(?:-->|$)|<!\[CDATA\[|\]\]>/gs, '')
    if (encoding) return content
    const tiles = content.matchAll(/<tile\b(?:[^<>]*?\bgid\s*=\s*["']([^"'<>]*))?/g)
    return Array.from(tiles, ([, gid = '0']) => numberOrText(gid))
  }
  if (!text.includes('<chunk')) return { encoding, compression, data: tilesOf(text) }
  const chunks = parseElements(text).map(chunk => ({ ...fieldsOf(chunk), data: tilesOf(chunk.text) }))
  return { encoding, compression, chunks }
}

function objectOf(object: Element): Json {
  const json = fieldsOf(object)
  for (const { tag, attributes } of object.children) {
    if (tag === 'point' || tag === 'ellipse' || tag === 'text') json[tag] = true
    if (tag === 'polygon' || tag === 'polyline') json[tag] = pointsOf(attributes.points ?? '')
  }
  return json
}

function pointsOf(text: string): Json[] {
  return (text.match(/\S+/g) ?? []).map(pair => {
    const [x, y] = pair.split(',').map(numberOrText)
    return { x, y }
  })
}

function tilesetOf(tileset: Element): Json {
  const tiles = all(tileset, 'tile').map(tile => ({
    ...fieldsOf(tile),
    objectgroup: { objects: all(tile, 'objectgroup').flatMap(group => all(group, 'object')) },
  }))
  return { ...fieldsOf(tileset), tiles }
}

function templateOf(template: Element): Json {
  return { object: all(template, 'object').map(objectOf)[0], tileset: all(template, 'tileset').map(fieldsOf)[0] }
}
