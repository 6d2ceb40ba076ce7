// CodeMirror, set up for a short Python exercise. editor.py bundles this file.
import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const INDENT = "    ";
const HANG = 2; // columns by which the rest of a wrapped line stands in from its start
const DEEPEST_HANG = 18; // columns, so that a deep line keeps room on a phone

// A long line wraps, so that a phone shows it whole, and it keeps its indentation.
// Each line carries its own number, since CodeMirror's gutter jumps when it first comes into view.
const numberedLines = EditorView.decorations.compute(["doc"], ({ doc }) => {
  const lines = Array.from({ length: doc.lines }, (_, k) => doc.line(k + 1));
  return Decoration.set(lines.map(({ from, number, text }) => {
    const columns = Math.min(text.match(/^ */)[0].length + HANG, DEEPEST_HANG);
    return Decoration.line({ attributes: { style: `--hang: ${columns}ch`, "data-number": number } }).range(from);
  }));
});

export class CodeEditor {
  #view;
  #extensions;

  constructor(parent, { label, onEdit, onCheck }) {
    // Tab passes through an editor that is not in use, and leaves one after Escape.
    const tabLeaves = (leaves) => this.#view.setTabFocusMode(leaves);
    const check = () => {
      onCheck();
      return true;
    };
    this.#extensions = [
      history(),
      EditorView.lineWrapping,
      numberedLines,
      pythonLanguage,
      indentUnit.of(INDENT),
      indentOnInput(),
      bracketMatching(),
      syntaxHighlighting(classHighlighter),
      EditorView.contentAttributes.of({ "aria-label": label }),
      keymap.of([
        { key: "Mod-Enter", run: check },
        { key: "Shift-Enter", run: check },
        { key: "Escape", run: () => tabLeaves(true) },
        { key: "Tab", run: indentMore, shift: indentLess },
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.domEventObservers({ blur: () => tabLeaves(true), click: () => tabLeaves(false) }),
      EditorView.updateListener.of(({ docChanged }) => {
        if (!docChanged) return;
        tabLeaves(false);
        onEdit();
      }),
    ];
    this.#view = new EditorView({ parent, extensions: this.#extensions });
    tabLeaves(true);
  }

  get value() {
    return this.#view.state.doc.toString();
  }

  // This is not an edit, and it ends the undo history.
  set value(doc) {
    this.#view.setState(EditorState.create({ doc, extensions: this.#extensions }));
  }

  focus() {
    this.#view.focus();
  }
}
