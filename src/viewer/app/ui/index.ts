// What every part of the page is built from. The colours and a few helper classes are in theme.css.
//
// A panel is put in a column that fills its tab and scrolls, and has no margins: `Section` brings them.
// Call `preventDefault` on a key that you handle, and the page's shortcuts leave it alone.

export { Badge, Meter, type Tone } from './badge.tsx'
export { Button, type ButtonProps, Link } from './button.tsx'
export { Confirm, Dialog } from './dialog.tsx'
export { Field, type Option, Problem, SearchField, Select, Switch } from './fields.tsx'
export { durationText, messageOf, numberText, plural, sentence, shortText } from './format.ts'
export { Icon, type IconName } from './icon.tsx'
export { JsonTree } from './json-tree.tsx'
export { Facts, Section } from './section.tsx'
export { Empty, Failure, Loading, Notice, Spinner } from './states.tsx'
export { Tabs } from './tabs.tsx'
export { attempt, Toasts, toast } from './toasts.tsx'
