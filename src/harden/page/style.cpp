#include "harden/page/parts.hpp"

namespace sheath::harden::page {

markup style_sheet() {
  return markup::verbatim(R"css(
:root { --ink: #1c2430; --quiet: #5b6675; --rule: #dde2e9; --panel: #f5f7fa; --mono: 12px/1.5 ui-monospace, "DejaVu Sans Mono", monospace; }
* { box-sizing: border-box; }
html { scroll-padding-top: 5rem; }
body { margin: 0 auto; max-width: 110rem; padding: 0 2rem 3rem; color: var(--ink); background: #fff; font: 14px/1.5 system-ui, sans-serif; }
h1 { margin: 1.6rem 0 1rem; font-size: 1.6rem; overflow-wrap: anywhere; }
h2 { margin: 2.2rem 0 .6rem; font-size: 1.25rem; }
h3 { font-size: 1rem; overflow-wrap: anywhere; }
p { max-width: 60rem; }
a { color: #1756a9; text-decoration: none; }
a:hover { text-decoration: underline; }
code, pre, .place, svg text { font: var(--mono); }
ul { margin: 0; padding: 0; list-style: none; }
summary { cursor: pointer; }
footer, .quiet { color: var(--quiet); }
footer { margin-top: 3rem; }
nav { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: .2rem 1.4rem; margin-top: 1rem; padding: .6rem 0; border-bottom: 1px solid var(--rule); background: #fff; }

.good { color: #12602f; background: #e1f4e7; }
.bad { color: #9c1b1b; background: #fde4e4; }
.open { color: #754c00; background: #fdf0cf; }
:where(.badge) { color: var(--quiet); background: var(--panel); }
.badge { padding: .1rem .5rem; border-radius: 1rem; font-size: 12px; font-weight: 600; white-space: nowrap; }
#verdict { max-width: none; padding: .9rem 1.2rem; border-radius: .5rem; font-size: 1.1rem; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(10rem, 1fr)); gap: .8rem; }
.tiles a { padding: .7rem 1.2rem; border-radius: .5rem; color: var(--quiet); background: var(--panel); }
.tiles b { display: block; color: var(--ink); font-size: 1.35rem; }

.wide { overflow-x: auto; margin-bottom: 1rem; }
.narrow { max-width: 60rem; }
.long { overflow-wrap: anywhere; }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }
.place, #rules code { white-space: nowrap; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: .3rem .7rem .3rem 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
th { color: var(--quiet); font-size: 12px; }
#kernels th:nth-last-child(-n+2), #memory th:last-child { text-align: right; }
#kernels td:first-child { min-width: 12rem; }
#provenance td:first-child { width: 30%; }
#changes li { margin: .2rem 0 .2rem 1.2rem; overflow-wrap: anywhere; }

.does-launch { color: #1756a9; }
.does-copy, .does-fill { color: #0b7a63; }
.does-wait { color: #b3261e; }
.does-host { color: #8a5a00; }
.does-allocate, .does-free, .does-loop, .does-branch, .does-call { color: var(--quiet); }
.in-host { color: #8a5a00; }
.in-pinned { color: #8b3fa8; }
.in-shared { color: #0b7a63; }
.in-device { color: var(--ink); }
.legend { max-width: none; }
.legend b { margin-right: .6rem; }
svg a { color: inherit; }
svg text, svg circle { fill: currentColor; }
svg path, svg circle { stroke: currentColor; stroke-width: 1.5; }
svg .life { opacity: .18; }
svg .lead { opacity: .35; stroke-width: 1; stroke-dasharray: 1 3; }
svg .frame { opacity: .5; }
svg .reads, svg .free { fill: #fff; }
svg .updates { stroke-width: 5; stroke-opacity: .35; }
.does-wait .span { stroke-dasharray: 6 3; }
.does-host .span, .does-allocate .span, .does-free .span { display: none; }

#source details { margin-bottom: .6rem; }
.listing { margin-top: .4rem; border: 1px solid var(--rule); }
.pair { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 2fr) minmax(0, 1fr); }
.pair > * + * { border-left: 1px solid var(--rule); }
.heading > div { padding: .3rem .6rem; background: var(--panel); font-weight: 600; overflow-wrap: anywhere; }
.changed { border-top: 1px solid #fff; }
.changed > :nth-child(1) { background: #fdf1f0; }
.changed > :nth-child(2) { background: #edf8f0; }
pre { position: relative; min-height: 1.5em; margin: 0; padding: 0 .4em 0 4.4em; white-space: pre-wrap; overflow-wrap: anywhere; tab-size: 4; }
pre::before { content: attr(data-line); position: absolute; left: 0; width: 3.6em; color: var(--quiet); text-align: right; }
pre:target { background: #ffe9a3; }
.why { padding: 0 .6rem; color: var(--quiet); font-size: 12px; overflow-wrap: anywhere; }
.why p { margin: 0; }
.why p + p { margin-top: .3rem; }
.block { padding: 0 .4rem; border-radius: .2rem; color: #4a2f94; background: #ece7fb; }

@media (max-width: 50rem) { body { padding: 0 .8rem; } nav { position: static; } .pair { display: block; } }
@media print { nav { display: none; } body { padding: 0; font-size: 10px; print-color-adjust: exact; } .wide { overflow: visible; } tr, .pair { break-inside: avoid; } }
)css");
}

} // namespace sheath::harden::page
