// The keys that each command's --json prints, from the types of what it prints, so that no command need be run.

import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { isCallExpression, isIdentifier, type Node } from 'typescript/ast'
import { type Checker, type Program, type Type, TypeFlags } from 'typescript/sync'
import { ROOT } from '../cli/support.ts'

/** Any other file is named for its command, or lies in a folder that is. */
const COMMANDS: Record<string, string> = {
  'running/drive.ts': 'run',
  'models/estimate.ts': 'run --estimate',
  'batch/estimate.ts': 'batch --estimate',
  'models/prompts.ts': 'config --write-prompts',
  'authoring/drafting.ts': 'create',
  'list/runs.ts': 'list runs',
  'list/services.ts': 'list services',
  'list/systems.ts': 'list systems',
  'list/tools.ts': 'list tools',
}
const LEVELS = 2

/** As `key` and `key.inner`. A list stands for its items. */
function keysOf(checker: Checker, type: Type, levels: number): string[] {
  if (type.isUnionType()) return type.getTypes().flatMap(variant => keysOf(checker, variant, levels))
  if (checker.isArrayLikeType(type))
    return type.getIndexInfos().flatMap(({ valueType }) => keysOf(checker, valueType, levels))
  if (!(type.flags & (TypeFlags.Object | TypeFlags.Intersection))) return []
  return checker
    .getPropertiesOfType(type)
    .filter(({ declarations }) => !declarations.some(({ path }) => path.includes('node_modules')))
    .flatMap(key => [
      key.name,
      ...(levels > 1 ? keysOf(checker, checker.getTypeOfSymbol(key), levels - 1) : []).map(
        inner => `${key.name}.${inner}`,
      ),
    ])
}

function printedIn(node: Node, found: Node[] = []): Node[] {
  if (isCallExpression(node) && isIdentifier(node.expression) && node.expression.text === 'printJson')
    found.push(node.arguments[0])
  node.forEachChild(child => void printedIn(child, found))
  return found
}

export function printedKeys(checker: Checker, program: Program): string[] {
  const folder = join(ROOT, 'src/cli')
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map(file => file.replaceAll('\\', '/'))
  return files
    .filter(file => file.endsWith('.ts') && !file.startsWith('starter/'))
    .flatMap(file =>
      printedIn(program.getSourceFile(join(folder, file)))
        .flatMap(value => keysOf(checker, checker.getTypeAtLocation(value), LEVELS))
        .map(key => `${COMMANDS[file] ?? file.match(/^\w+/)?.[0]} ${key}`),
    )
}
