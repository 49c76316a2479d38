export { builtInActions } from './built-in.ts'
export { directory } from './directory.ts'
export { Usable, Used } from './objects.ts'
