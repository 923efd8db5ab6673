// Prints the name and result of each program that the arguments name.
const path = require("node:path");

async function main() {
  for (const file of process.argv.slice(2)) {
    const name = path.basename(path.dirname(file), ".d");
    const program = require(file.replace(/\.ts$/, ".js"));
    try {
      console.log(name, JSON.stringify(await program.result(), (_, value) => value ?? null));
    } catch (error) {
      console.log(name, "throws");
      console.error(name, String(error));
    }
  }
}

main();
