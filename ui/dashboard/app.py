"""Puts the pages together. They share one document, so that moving between them needs no reload."""

from importlib import import_module
from pathlib import Path

import gradio as gr
from gradio.themes import Default

from ...core.lab import Lab
from .rendering import render

STATIC = Path(__file__).with_name("static")
THEME = Default(
    primary_hue="sky",
    neutral_hue="slate",
    font=["system-ui", "sans-serif"],
    font_mono=["ui-monospace", "monospace"],
).set(
    button_primary_background_fill="*primary_700",
    button_primary_background_fill_hover="*primary_800",
    button_primary_border_color="*primary_700",
    body_text_color_subdued="*neutral_500",
    button_primary_background_fill_dark="*primary_700",
)

# The steps of a study, as `ablatory --help` has them. Each entry of the menu leads to the first of its pages.
STEPS = {
    "Bring a study in": {"Corpora": ["corpora", "corpus"]},
    "Run methods": {"Launch": ["launch"], "Studies": ["studies"]},
    "Read and compare the results": {"Runs": ["runs", "run", "compare"]},
    "Review a language model": {"Review": ["review", "participant"], "Validity": ["validity"], "Prompts": ["prompts"]},
    "Write up and hand over": {"Reproduce": ["reproduce"], "Predict": ["predict"]},
    "Extend and tidy up": {"Plugins": ["plugins"], "Storage": ["storage"]},
}
# Every page, by its module's name, with where in the manual it is explained.
HELP = {
    "corpora": "your-study.html",
    "corpus": "your-study.html#check-what-was-imported",
    "launch": "choosing.html",
    "studies": "comparing.html#run-a-study",
    "compare": "comparing.html#read-the-comparison",
    "reproduce": "handing-over.html#reproduce-a-study",
    "runs": "tutorial.html",
    "run": "running.html#the-page-of-a-run",
    "review": "reviewing.html",
    "participant": "reviewing.html#a-participant",
    "validity": "reviewing.html#validity",
    "prompts": "language-models.html",
    "predict": "trained-models.html",
    "plugins": "plugins.html",
    "storage": "privacy.html#what-is-on-disk",
}


def build_app(lab: Lab) -> gr.Blocks:
    with gr.Blocks(title="Ablatory", analytics_enabled=False, fill_width=True) as app:
        frame = render("menu", steps=STEPS, help=HELP)
        gr.HTML(frame, js_on_load="chooseTheme(); ablatory.route()", apply_default_css=False)
        for name in HELP:
            with gr.Column(elem_id=f"page-{name}", elem_classes="page"):
                import_module(f".pages.{name}", __package__).build(lab)
        # A page that opened before Gradio had attached its listeners is opened again.
        app.load(None, js="() => ablatory.route()")
    return app
