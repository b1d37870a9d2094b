// The Present command: its button, its keys, and the place at which the slides open and close.

import cellViews from "./slides-cells.js";
import { outline } from "./slides-outline.js";
import { Show } from "./slides-show.js";
import { wordsOf } from "./words.js";

const COMMAND = "kurs:present";

/** The cell to open at: the selected one, unless it was running cells that moved the selection. */
function startingCell({ widgets, activeCell, activeCellIndex }, { left, selected, ran }) {
  if (activeCell === selected) return left; // the same cell, unless its section is collapsed
  if (ran && activeCell === widgets.at(-1)) return left ?? widgets[0]; // Run All
  return ran && ran === widgets[activeCellIndex - 1] ? ran : activeCell; // Shift+Enter
}

function select(notebook, cell) {
  notebook.deselectAll();
  notebook.mode = "command";
  // Selecting a cell in a collapsed section would open it, and that is stored in the file.
  const upTo = notebook.widgets.slice(0, notebook.widgets.indexOf(cell) + 1);
  notebook.activeCellIndex = upTo.findLastIndex((other) => !other.isHidden);
  notebook.activate();
  notebook.scrollToItem(notebook.activeCellIndex, "center").catch(() => {});
}

export default async (library, guarded) => {
  const { INotebookTracker, NotebookActions } = await library("@jupyterlab/notebook");
  const { ICommandPalette, Notification } = await library("@jupyterlab/apputils");
  const { IEditorLanguageRegistry } = await library("@jupyterlab/codemirror");
  const { CommandToolbarButton } = await library("@jupyterlab/ui-components");

  async function activate(app, notebooks, languages, palette) {
    const href = new URL("slides.css", import.meta.url);
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
    const addView = await cellViews(library, languages);
    // By notebook: the cell that was `left`, the one `selected` for it, and the last that `ran` since.
    const places = new WeakMap();
    let show = null;
    let opened = 0;

    const present = guarded((panel) => {
      const notebook = panel.content;
      const _ = wordsOf(panel.model);
      const steps = outline(notebook.widgets);
      if (!steps.length) return void Notification.info(_("This notebook has no cells to present."));
      const start = notebook.widgets.indexOf(startingCell(notebook, places.get(notebook) ?? {}));
      const at = steps.findLastIndex(({ cells }) => notebook.widgets.indexOf(cells[0]) <= start);
      const leave = () => show.leave();
      const endings = [panel.disposed, panel.model.cells.changed];
      endings.forEach((signal) => signal.connect(leave));
      show = new Show({
        model: panel.model,
        steps,
        at: Math.max(at, 0),
        covered: app.shell.node,
        draw: (cell, parent) => addView(cell, notebook, parent),
        onLeave({ cells: [left] }) {
          show = null;
          endings.forEach((signal) => signal.disconnect(leave));
          if (panel.isDisposed) return;
          select(notebook, left);
          places.set(notebook, { left, selected: notebook.activeCell });
        },
      });
    });

    const current = () => (notebooks.has(app.shell.currentWidget) ? app.shell.currentWidget : null);
    // `toolbar` is the id of the notebook whose button it is.
    function names(toolbar) {
      const _ = wordsOf((notebooks.find(({ id }) => id === toolbar) ?? current())?.model);
      return { short: _("Present"), long: _("Present as Slides"), caption: _("Present as slides (Shift+F5)") };
    }
    app.commands.addCommand(COMMAND, {
      label: ({ toolbar }) => names(toolbar)[toolbar ? "short" : "long"],
      caption: ({ toolbar }) => names(toolbar).caption,
      isEnabled: ({ toolbar }) => Boolean(toolbar || current()),
      execute: () => void (show || present(current() ?? notebooks.currentWidget)),
    });
    palette?.addItem({ command: COMMAND, category: "Notebook Operations" });
    app.docRegistry.addWidgetExtension("Notebook", {
      createNew: guarded((panel) => {
        const args = { toolbar: (panel.id ||= `kurs-notebook-${(opened += 1)}`) };
        const button = new CommandToolbarButton({ commands: app.commands, id: COMMAND, args });
        const rename = () => app.commands.notifyCommandChanged(COMMAND);
        panel.context.ready.then(rename);
        panel.model.metadataChanged.connect(rename, panel);
        panel.toolbar.insertAfter("cellType", COMMAND, button) || panel.toolbar.addItem(COMMAND, button);
        return button;
      }),
    });

    NotebookActions.executionScheduled.connect((_, { notebook, cell }) => {
      places.set(notebook, { ...places.get(notebook), ran: cell });
    });
    // Not a key binding, which a focused lab would suppress.
    window.addEventListener("keydown", (event) => {
      if (event.key !== "F5" || event.ctrlKey || event.metaKey || show || !current()) return;
      // F5 is a clicker's start key. For someone who has not been presenting, it still reloads.
      if (!event.shiftKey && !places.get(current().content)?.left) return;
      event.preventDefault();
      present(current());
    }, true);
  }

  return {
    description: "Presents a notebook as slides.",
    requires: [INotebookTracker, IEditorLanguageRegistry],
    optional: [ICommandPalette],
    activate,
  };
};
