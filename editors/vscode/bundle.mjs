// Writes dist: the extension as one file, and the licences of the packages in it.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  metafile: true,
});

const packages = new Set(Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
const licences = [...packages].sort().map((dir) => {
  const name = readdirSync(dir).find((file) => /^licen[cs]e/i.test(file));
  if (name === undefined) {
    throw new Error(`${dir} has no licence file`);
  }
  return `${dir.replace(/^.*node_modules\//, "")}\n\n${readFileSync(`${dir}/${name}`, "utf8")}`;
});
writeFileSync("dist/LICENSES.txt", licences.join(`\n${"=".repeat(80)}\n`));
