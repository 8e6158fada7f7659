"""The list of corpora, and the form that imports one."""

from pathlib import Path

import gradio as gr

from ....core import CorpusFormat, UserError
from ....core.catalogue import import_corpus
from ....core.targets import label_names
from ....core.workspace import Workspace
from ..rendering import link, render
from ..view import Query, click_and_go, view


def build(workspace: Workspace) -> None:
    def show(_: Query) -> str:
        corpora = [(c, workspace.corpora.participants(c.id, with_recordings=False)) for c in workspace.corpora.latest()]
        labels = {corpus.id: label_names(person.labels for person in people) for corpus, people in corpora}
        return render("corpora", corpora=corpora, labels=labels)

    def import_and_open(path: str, name: str, format_name: str) -> str:
        # File managers copy a path with quotation marks around it.
        path = path.strip().strip("\"'")
        if not path:
            raise UserError("Give the path of a corpus's folder or table.")
        corpus = import_corpus(workspace, path, name or Path(path).stem, format_name or None)
        return link("corpus", corpus=corpus.id)

    view(show)
    with gr.Row():
        path = gr.Textbox(label="Path", info="A download's folder, or a table of your own recordings.", scale=3)
        name = gr.Textbox(label="Name", info="Empty takes the file's name.")
        formats = [("Recognise it", ""), *((name, name) for name in workspace.registry.named(CorpusFormat))]
        format_name = gr.Dropdown(formats, value="", label="Format", info="Usually plain from the path.")
    with gr.Row():
        click_and_go(gr.Button("Import", variant="primary", scale=0), import_and_open, [path, name, format_name])
