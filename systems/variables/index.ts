export {
  Attributes,
  addToAttribute,
  addToVariable,
  attribute,
  Metadata,
  setAttribute,
  setVariable,
  ValueChanged,
  Variables,
  variable,
} from './variables.ts'
