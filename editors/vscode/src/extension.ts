// The extension starts `crlint lsp`, which does all the work.
import { commands, type ExtensionContext, type LogOutputChannel, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { findBinary } from "./binary";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const log = window.createOutputChannel("crlint", { log: true });
  // Restarts take turns, so that no server is left running.
  let last = Promise.resolve();
  const restart = (): Promise<void> => {
    last = last
      .then(deactivate)
      .then(() => start(log))
      .catch((error: unknown) => {
        log.error(String(error));
      });
    return last;
  };
  context.subscriptions.push(
    log,
    commands.registerCommand("crlint.restart", restart),
    workspace.onDidChangeConfiguration((event) => (event.affectsConfiguration("crlint") ? restart() : undefined)),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const stopping = client;
  client = undefined;
  // A server that has crashed cannot be stopped, and need not be.
  await stopping?.dispose().catch(() => undefined);
}

async function start(log: LogOutputChannel): Promise<void> {
  const settings = workspace.getConfiguration("crlint");
  if (!settings.get<boolean>("enable")) {
    return;
  }
  const folders = (workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const setting = settings.get<string>("path") ?? "";
  const command = findBinary(setting, folders);
  if (command === undefined) {
    const cause = setting === "" ? "crlint was not found. Install it with npm or pip, or set crlint.path" : `crlint.path is ${setting}, which is no file. Correct it`;
    void window.showWarningMessage(`${cause}; until then nothing is checked.`, "Try again").then((choice) => choice && commands.executeCommand("crlint.restart"));
    return;
  }
  log.info(`Starting ${command}`);
  const config = settings.get<string>("config");
  client = new LanguageClient(
    "crlint",
    "crlint",
    { command, args: config ? ["lsp", `--config=${config}`] : ["lsp"] },
    // A template can have any name, and other extensions give templates languages of their own.
    { documentSelector: [{ scheme: "file" }], outputChannel: log },
  );
  await client.start();
}
