// All that can be reached from the exports, as facts that a compatible change keeps: `grid(1).wrap?: boolean` says that the
// first argument may have such a key, and `grid takes 1` that one argument is enough. An exported type is listed once, under
// its name. Any other is listed wherever it is met, so that it can be renamed; once it is exported, those lines may go.

import {
  type Checker,
  type Symbol as Declared,
  ModifierFlags,
  SignatureKind,
  SymbolFlags,
  type Type,
  TypeFlags,
} from 'typescript/sync'

/** Steps from an export. What lies deeper is data that other lists or the schemas describe. */
const DEEPEST = 6
const PRIMITIVES = Object.entries({
  string: TypeFlags.String | TypeFlags.TemplateLiteral,
  number: TypeFlags.Number | TypeFlags.NumberLiteral,
  boolean: TypeFlags.Boolean | TypeFlags.BooleanLiteral,
  null: TypeFlags.Null,
})

const isBorrowed = (symbol: Declared): boolean =>
  symbol.declarations.some(({ path }) => /node_modules|\/lib\.[\w.]+\.d\.ts$/.test(path))

export function signatureLines(checker: Checker, exported: ReadonlyMap<string, Declared>): string[] {
  const lines = new Set<string>()
  const names = new Map(
    [...exported].filter(([, { flags }]) => flags & SymbolFlags.Type).map(([name, of]) => [of, name]),
  )

  const isPublic = (member: Declared): boolean =>
    /^[a-z]/i.test(member.name) &&
    !isBorrowed(member) &&
    !(member.valueDeclaration?.resolve().modifierFlags & ModifierFlags.NonPublicAccessibilityModifier) &&
    !member.getJsDocTags(checker).some(tag => tag.name === 'internal')

  function mention(path: string, type: Type, within: readonly Type[]): void {
    if (within.includes(type) || within.length > DEEPEST) return
    const [alias, symbol] = [type.getAliasSymbol(), type.getSymbol()]
    const name = names.get(alias) ?? names.get(symbol)
    if (name) return void lines.add(`${path}: ${name}`)
    describe(path, type, within)
  }

  function describe(path: string, type: Type, within: readonly Type[]): void {
    const primitive = PRIMITIVES.find(([, flags]) => type.flags & flags)
    if (primitive) return void lines.add(`${path}: ${primitive[0]}`)
    if (type.flags & TypeFlags.StringLiteral) return void lines.add(`${path}: '${type.value}'`)
    if (type.flags & TypeFlags.UnionOrIntersection) {
      for (const part of type.getTypes()) mention(path, part, within)
      return
    }
    if (!(type.flags & TypeFlags.Object)) return
    const [symbol, inner] = [type.getSymbol(), [...within, type]]
    const isContainer = checker.isTupleType(type) || (symbol?.flags & SymbolFlags.Interface && isBorrowed(symbol))
    if (isContainer) {
      if (symbol?.name.includes('Zod')) return
      const held = type.isTypeReference() ? checker.getTypeArguments(type) : []
      for (const each of held) mention(symbol?.name === 'Promise' ? path : `${path}[]`, each, inner)
      return
    }
    for (const member of checker.getPropertiesOfType(type).filter(isPublic)) {
      const at = `${path}.${member.name}${member.flags & SymbolFlags.Optional ? '?' : ''}`
      const before = lines.size
      mention(at, checker.getTypeOfSymbol(member), inner)
      if (lines.size === before) lines.add(at)
    }
    for (const { valueType } of checker.getIndexInfosOfType(type)) mention(`${path}[]`, valueType, inner)
    for (const kind of [SignatureKind.Call, SignatureKind.Construct])
      for (const signature of checker.getSignaturesOfType(type, kind)) {
        const parameters = signature.getParameters()
        const needed = parameters.filter(({ valueDeclaration }) => {
          const { questionToken, initializer, dotDotDotToken } = valueDeclaration?.resolve() ?? {}
          return !questionToken && !initializer && !dotDotDotToken
        })
        for (let count = needed.length; count <= parameters.length; count++) lines.add(`${path} takes ${count}`)
        for (const [at, parameter] of parameters.entries())
          mention(`${path}(${at + 1})`, checker.getTypeOfSymbol(parameter), inner)
        mention(`${path}()`, signature.getReturnType(), inner)
      }
  }

  for (const [name, symbol] of exported) {
    if (symbol.flags & SymbolFlags.Type) describe(name, checker.getDeclaredTypeOfSymbol(symbol), [])
    if (symbol.flags & SymbolFlags.Value) mention(name, checker.getTypeOfSymbol(symbol), [])
  }
  return [...lines]
}
