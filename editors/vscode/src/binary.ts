import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, resolve } from "node:path";

const isWindows = process.platform === "win32";
const fileName = isWindows ? "crlint.exe" : "crlint";

/** Returns the binary that the setting names or, if it is empty, that of a folder's project or of PATH. */
export function findBinary(setting: string, folders: readonly string[]): string | undefined {
  const path = (process.env.PATH ?? "").split(delimiter).filter((dir) => isAbsolute(dir));
  if (setting !== "") {
    const expanded = setting.replace(/^~(?=[/\\])/, () => homedir());
    return [expanded, ...[...folders, ...path].map((dir) => resolve(dir, expanded))].find(isFile);
  }
  return [
    ...folders.flatMap((folder) => [installedByNpm(folder), join(folder, ".venv", isWindows ? "Scripts" : "bin", fileName)]),
    // On Windows, npm puts only scripts on PATH, with the packages beside them.
    ...path.flatMap((dir) => [join(dir, fileName), isWindows ? installedByNpm(dir) : undefined]),
  ].find(isFile);
}

/** Resolves the binary from the main package, since pnpm lets nothing else see it. */
function installedByNpm(dir: string): string | undefined {
  try {
    const manifest = createRequire(join(dir, "package.json")).resolve("crlint/package.json");
    return createRequire(manifest).resolve(`@crlint/${process.platform}-${process.arch}/${fileName}`);
  } catch {
    return undefined;
  }
}

function isFile(path: string | undefined): boolean {
  try {
    return path !== undefined && isAbsolute(path) && statSync(path).isFile();
  } catch {
    return false;
  }
}
