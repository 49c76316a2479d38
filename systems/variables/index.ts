export {
  Attributes,
  addToAttribute,
  addToVariable,
  attribute,
  Metadata,
  type Quantity,
  setAttribute,
  setVariable,
  ValueChanged,
  Variables,
  variable,
} from './variables.ts'
