// Starts `mird lsp`, and opens what it shows beside the source.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
exports.activate = (context) => {
  const settings = vscode.workspace.getConfiguration("mird");
  client = new LanguageClient(
    "mird",
    { command: settings.get("path", "mird"), args: ["lsp"] },
    {
      documentSelector: [{ language: "mir" }],
      initializationOptions: settings,
      synchronize: { configurationSection: "mird" },
      middleware: {
        window: {
          showDocument: async ({ uri }) => {
            await vscode.window.showTextDocument(vscode.Uri.parse(uri), { viewColumn: vscode.ViewColumn.Beside });
            return { success: true };
          },
        },
      },
    },
  );
  for (const [command, served] of Object.entries({ "mird.result": "mird.showResult", "mird.diff": "mird.showDiff" })) {
    const onActiveFile = vscode.commands.registerTextEditorCommand(command, ({ document }) => {
      void vscode.commands.executeCommand(served, { uri: document.uri.toString() });
    });
    context.subscriptions.push(onActiveFile);
  }
  return client.start();
};

/** @returns {Promise<void> | undefined} */
exports.deactivate = () => client?.stop();
