// Synthesizes many apps in one process, as loading the CDK is most of the cost.
// Each argument is the path of an entry point, after the directory of its app.
const path = require('node:path');
const { pathToFileURL } = require('node:url');

async function main(args) {
  process.env.CDK_OUTDIR = 'cdk.out';
  while (args.length > 0) {
    const [dir, entry] = args.splice(0, 2);
    process.chdir(dir);
    const before = process.listeners('beforeExit');
    const file = path.join(dir, entry);
    await (file.endsWith('.mjs') ? import(pathToFileURL(file)) : require(file));
    // An App synthesizes itself when the process is about to end.
    for (const synthesize of process.listeners('beforeExit').filter((listener) => !before.includes(listener))) {
      process.removeListener('beforeExit', synthesize);
      synthesize();
    }
    require(require.resolve('aws-cdk-lib', { paths: [dir] })).AssetStaging.clearAssetHashCache();
  }
}

main(process.argv.slice(2)).catch((error) => {
  console.error(process.cwd(), error);
  process.exit(1);
});
