// Prints the table of names: table.js NODE..., with the oldest Node first.
'use strict';

const { execFileSync } = require('node:child_process');

const probes = process.argv.slice(2).map((node) => JSON.parse(execFileSync(node, ['--no-warnings', `${__dirname}/probe.js`], { env: {} })));
const versions = probes.map((probe) => probe.version[0]);
const keys = new Set(probes.flatMap(Object.keys));
keys.delete('version');

console.log(`versions\t${versions.join(' ')}`);
for (const key of [...keys].sort()) {
  const names = [...new Set(probes.flatMap((probe) => probe[key] ?? []))].sort();
  const entries = names.map((name) => {
    const having = versions.filter((_, i) => probes[i][key]?.includes(name));
    return having.length === versions.length ? name : `${name}:${having[0]}-${having.at(-1)}`;
  });
  console.log(`${key}\t${entries.join(' ')}`);
}
