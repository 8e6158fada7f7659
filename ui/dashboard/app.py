"""Puts the pages together. They share one document, so that moving between them needs no reload."""

from pathlib import Path

import gradio as gr

from ...core.workspace import Workspace
from .pages import corpora, corpus, launch, participant, review, run, runs
from .rendering import render

STATIC = Path(__file__).with_name("static")
THEME = gr.themes.Default(
    primary_hue="sky",
    neutral_hue="slate",
    font=["system-ui", "sans-serif"],
    font_mono=["ui-monospace", "monospace"],
).set(
    button_primary_background_fill="*primary_700",
    button_primary_background_fill_hover="*primary_800",
    button_primary_border_color="*primary_700",
    body_text_color_subdued="*neutral_500",
    block_info_text_color="*neutral_500",
)

# Each page, and the menu entry that is lit while it shows.
_PAGES = {
    runs: "runs",
    run: "runs",
    corpora: "corpora",
    corpus: "corpora",
    launch: "launch",
    review: "review",
    participant: "review",
}
_MENU = {"corpora": "Corpora", "launch": "Launch", "runs": "Runs", "review": "Review"}


def build_app(workspace: Workspace) -> gr.Blocks:
    names = {page: page.__name__.rpartition(".")[2] for page in _PAGES}
    with gr.Blocks(title="Ablatory", analytics_enabled=False, fill_width=True) as app:
        covered = {entry: " ".join(names[page] for page in _PAGES if _PAGES[page] == entry) for entry in _MENU}
        gr.HTML(render("menu", menu=_MENU, covered=covered), js_on_load="ablatory.route()", apply_default_css=False)
        for page, name in names.items():
            with gr.Column(elem_id=f"page-{name}", elem_classes="page"):
                page.build(workspace)
    return app
