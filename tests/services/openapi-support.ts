// A reading of OpenAPI's schemas that shares nothing with the product's, by which its replies can be judged.

// biome-ignore lint/suspicious/noExplicitAny: A document is data of any shape.
export type Data = any

export function reading(document: Data) {
  const follow = (node: Data): Data =>
    node?.$ref
      ? follow(
          node.$ref
            .split('/')
            .slice(1)
            .reduce((part: Data, key: string) => part[decodeURIComponent(key).replaceAll('~1', '/')], document),
        )
      : node

  function isOf(value: Data, type: string) {
    if (type === 'integer') return Number.isInteger(value)
    return type === (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value)
  }

  /** Each way in which a reply breaks its schema. */
  function faults(node: Data, value: Data, at = ''): string[] {
    const schema = follow(node)
    if (!schema || (value === null && schema.nullable)) return []
    const choices = schema.oneOf ?? schema.anyOf
    const isObject = isOf(value, 'object')
    const lacks = (key: string) => isObject && !(key in value) && !follow(schema.properties?.[key])?.writeOnly
    return [
      ...(schema.type && ![schema.type].flat().some(type => isOf(value, type)) ? [`${at} is not ${schema.type}`] : []),
      ...(schema.enum && !schema.enum.includes(value) ? [`${at} is not in its enum`] : []),
      ...(choices?.every((choice: Data) => faults(choice, value, at).length > 0) ? [`${at} fits no choice`] : []),
      ...(schema.allOf ?? []).flatMap((part: Data) => faults(part, value, at)),
      ...(schema.required ?? []).filter(lacks).map((key: string) => `${at}.${key} is missing`),
      ...(Array.isArray(value) ? value.flatMap(item => faults(schema.items, item, `${at}[]`)) : []),
      ...Object.keys(isObject ? value : {}).flatMap(key =>
        faults(schema.properties?.[key], value[key], `${at}.${key}`),
      ),
    ]
  }

  /** Of the JSON that an operation gives with a status. */
  function replySchema(method: string, path: string, status: number) {
    const { responses } = follow(document.paths[path])[method.toLowerCase()]
    const { content = {} } = follow(responses[status] ?? responses.default) ?? {}
    return content[Object.keys(content).find(type => type.includes('json')) as string]?.schema
  }

  return { follow, faults, replySchema }
}
