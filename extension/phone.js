// On a phone, a side panel or a second pane leaves a lesson a few letters wide.

// JupyterLab's own width for a phone, and a phone on its side.
const PHONE = "(max-width: 760px), (pointer: coarse) and (max-height: 500px)";
// Notices of no trouble, such as its question about news. A wider window shows them.
const STYLE = `@media ${PHONE} {
  .jp-toastContainer :is(.jp-Notification-Toast-default, .jp-Notification-Toast-info) { display: none; }
}`;

function makeRoom(shell) {
  if (!matchMedia(PHONE).matches) return;
  shell.collapseLeft();
  shell.collapseRight();
  const front = shell.currentWidget;
  for (const other of [...shell.widgets("main")].filter((each) => front && each !== front && each.isVisible)) {
    shell.add(other, "main", { mode: "tab-before", ref: front.id, activate: false });
  }
}

export default async (library, guarded) => {
  const { ILabShell } = await library("@jupyterlab/application");
  const { IDocumentWidgetOpener } = await library("@jupyterlab/docmanager");

  function activate(app, shell, opener) {
    if (!shell) return; // Notebook 7 opens with no side panel
    document.head.append(Object.assign(document.createElement("style"), { textContent: STYLE }));
    const fit = guarded(() => makeRoom(shell));
    const fitOnceStarted = () => void app.restored.then(fit);
    fitOnceStarted();
    opener?.opened.connect(fitOnceStarted); // by a link or from the file browser, even if it was open
  }

  return { description: "Gives a lesson all of a phone's screen.", optional: [ILabShell, IDocumentWidgetOpener], activate };
};
