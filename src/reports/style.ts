export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f5f1; --card: #fff; --ink: #1d2127; --soft: #5d6570; --rule: #e2e1dc;
  --c0: #2563c9; --c1: #c8561a; --c2: #16855f; --c3: #8a4fc4; --quiet: #9aa1ab;
  --s0: #5b2a86; --s1: #2563c9; --s2: #0f97a8; --s3: #3d9a3a; --s4: #c79500; --s5: #d0451b;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #14171b; --card: #1d2127; --ink: #e8e9eb; --soft: #a0a8b3; --rule: #323841;
    --c0: #6ea4ff; --c1: #f59a5c; --c2: #4cc79c; --c3: #bf97ee; --quiet: #69717c;
    --s0: #bf97ee; --s1: #6ea4ff; --s2: #45cbdb; --s3: #74cf6f; --s4: #e9c24a; --s5: #f5835c;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 68rem; margin: 0 auto; padding: 2.5rem 1.5rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
}
h1, h2, h3, p, figure, dl, dd { margin: 0; }
h1 { font-size: 2.1rem; line-height: 1.2; letter-spacing: -.02em; }
h2 { font-size: 1.3rem; letter-spacing: -.01em; }
h3, figcaption { font-size: 1rem; font-weight: 600; }
header, section, .card { display: flex; flex-direction: column; gap: .8rem; min-width: 0; }
header { gap: .4rem; }
section { margin-top: 2.4rem; }
nav { display: flex; flex-wrap: wrap; gap: .3rem 1.2rem; margin-top: .6rem; }
a { color: var(--c0); text-decoration: none; }
a:hover { text-decoration: underline; }
.note, footer, dt, small, th { color: var(--soft); }
.note, blockquote { max-width: 48rem; }
footer { margin-top: 2.4rem; font-size: .85rem; }
blockquote { margin: 0; padding-left: .8rem; border-left: 3px solid var(--rule); }
.card { padding: 1.1rem 1.2rem; background: var(--card); border: 1px solid var(--rule); border-radius: 10px; break-inside: avoid; }
.cards { display: grid; gap: .8rem; grid-template-columns: repeat(auto-fit, minmax(min(100%, 26rem), 1fr)); }
.cards.small { grid-template-columns: repeat(auto-fill, minmax(min(100%, 19rem), 1fr)); }
figcaption { display: flex; justify-content: space-between; gap: 1rem; }
figcaption span + span { flex: none; font-weight: 400; color: var(--soft); }
.figures { display: grid; gap: .9rem 1.2rem; grid-template-columns: repeat(auto-fit, minmax(7.5rem, 1fr)); }
.figures dt { font-size: .85rem; }
.figures dd { font-size: 1.5rem; font-weight: 600; line-height: 1.25; }
.figures small { display: block; font-size: .8rem; font-weight: 400; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: .9rem; overflow-wrap: break-word; }
th { font-weight: 500; text-align: left; }
th, td { padding: .35rem .9rem .35rem 0; border-bottom: 1px solid var(--rule); vertical-align: top; }
th:last-child, td:last-child { padding-right: 0; }
tbody tr:last-child td { border-bottom: 0; }
td.long { overflow-wrap: anywhere; }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }
th.number { white-space: normal; }
summary { cursor: pointer; }
details[open] > summary { margin-bottom: .5rem; }
.gauge { display: grid; grid-template-columns: minmax(0, 1fr) minmax(3rem, 24%) 2rem; gap: .2rem .9rem; align-items: baseline; }
.gauge + .gauge { padding-top: .7rem; border-top: 1px solid var(--rule); }
.gauge small { display: block; font-size: .85rem; }
.gauge details { grid-column: 1 / -1; font-size: .9rem; }
.bar { height: .5rem; overflow: hidden; border-radius: .25rem; background: var(--rule); print-color-adjust: exact; }
.bar i { display: block; height: 100%; background: var(--c0); }
.tag { padding: .05rem .5rem; border: 1px solid; border-radius: 1rem; color: var(--soft); font-size: .78rem; white-space: nowrap; }
.tag.met { color: var(--c2); } .tag.in-part { color: var(--c0); } .tag.broken { color: var(--s5); }
.scores :is(th, td):not(:first-child) { text-align: right; font-variant-numeric: tabular-nums; }
.written { max-width: 48rem; }
.written :is(p, ul) { margin: .2rem 0 0; white-space: pre-wrap; }
.written ul { padding-left: 1.2rem; }
.line { margin: .3rem 0 .3rem 1.1rem; white-space: pre-wrap; }
.legend { display: flex; flex-wrap: wrap; gap: .1rem 1rem; font-size: .85rem; color: var(--soft); }
.legend i { display: inline-block; width: .65rem; height: .65rem; margin-right: .35rem; border-radius: 50%; background: currentColor; }
.plot { display: grid; flex: 1; padding: .5rem .6rem 1.4rem 2.7rem; }
.plot.named { flex: none; padding-left: 7.4rem; }
.plot svg { overflow: visible; }
.plot > svg { width: 100%; height: 100%; contain: size; }
.matrix { display: block; width: 100%; max-width: 30rem; margin: 0 auto; }
svg text { fill: var(--soft); font-size: 11px; }
svg .rule { stroke: var(--rule); }
svg .trace { fill: none; stroke: currentColor; stroke-width: 1.8; stroke-linejoin: round; vector-effect: non-scaling-stroke; }
svg .link { stroke: currentColor; stroke-width: 1.2; }
svg .held { stroke: currentColor; stroke-width: 5; opacity: .16; }
svg .band { fill: var(--quiet); opacity: .22; }
svg .margin { fill: currentColor; opacity: .18; }
svg .mark { fill: currentColor; }
.c0 { color: var(--c0); } .c1 { color: var(--c1); } .c2 { color: var(--c2); } .c3 { color: var(--c3); }
.s0 { color: var(--s0); } .s1 { color: var(--s1); } .s2 { color: var(--s2); }
.s3 { color: var(--s3); } .s4 { color: var(--s4); } .s5 { color: var(--s5); }
.axis { margin-top: -.7rem; text-align: center; font-size: .85rem; color: var(--soft); }
.heat { table-layout: fixed; font-size: 11px; font-variant-numeric: tabular-nums; }
.heat th, .heat td { height: 1.9rem; padding: 0; border: 0; text-align: center; vertical-align: middle; white-space: nowrap; }
.heat.dense td, .heat.dense th { height: .9rem; }
.heat caption { margin-bottom: .3rem; text-align: left; font-size: .85rem; color: var(--soft); }
.heat .name { overflow: hidden; text-overflow: ellipsis; }
.heat td { overflow: hidden; print-color-adjust: exact; }
.heat th[scope=row] { width: 4.6rem; padding-right: .45rem; overflow: hidden; text-align: right; text-overflow: ellipsis; }
.scale { display: flex; align-items: center; justify-content: center; gap: .5rem; font-size: .85rem; color: var(--soft); }
.scale i { width: 9rem; height: .6rem; border-radius: .3rem; print-color-adjust: exact; }
.quiet { color: var(--quiet); } .blank { color: var(--rule); }
.small .minor, .named .minor { display: none; }
@media (max-width: 40rem) {
  body { padding: 1.4rem .8rem; }
  .card { padding: .9rem; }
  .minor { display: none; }
  th, td { padding-right: .5rem; }
  table { font-size: .82rem; }
}
`
