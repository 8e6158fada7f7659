"""Choose a recipe and a corpus, adjust any option, and start the run."""

import shlex
from typing import Any

import gradio as gr

from ....core import UserError, launching, settings
from ....core.catalogue import find_corpus
from ....core.recipe import Recipe
from ....core.targets import label_names
from ....core.workspace import Workspace
from ..forms import Form
from ..rendering import link, render
from ..view import click_and_go, explained, view

_FIRST_RECIPE = "ciedep-net-laptop"
_EVALUATION = ("task", "protocol", "folds", "repeats", "seed", "exclude")


def build(workspace: Workspace) -> None:
    registry = workspace.registry
    heading = view(lambda _: render("launch", has_corpora=bool(workspace.corpora.latest())))
    with gr.Row():
        recipe_name = gr.Dropdown(sorted(registry.recipes), value=_FIRST_RECIPE, label="Recipe")
        corpus = gr.Dropdown([], label="Corpus")
        target = gr.Dropdown([], label="Target")
        name = gr.Textbox(label="Run name", placeholder="The recipe's name")
    # The settings that the form is drawn from.
    drawn = gr.State()

    def targets_of(corpus_name: str | None, chosen: str | None) -> gr.Dropdown:
        stored = find_corpus(workspace, corpus_name) if corpus_name else None
        people = workspace.corpora.participants(stored.id, with_recordings=False) if stored else []
        names = label_names(person.labels for person in people)
        return gr.Dropdown(
            [("The standard one", ""), *zip(names, names, strict=True)], value=chosen if chosen in names else ""
        )

    def load(recipe: str) -> dict[str, Any]:
        return settings.load_recipe(registry, recipe).settings()

    def on_open(event: gr.EventData, chosen: str | None, label: str | None, recipe: str, held: Any) -> tuple[Any, ...]:
        names = [stored.name for stored in workspace.corpora.latest()]
        chosen = next((name for name in (event.query.get("corpus"), chosen, *names) if name in names), None)
        recipe = wanted if (wanted := event.query.get("recipe")) in registry.recipes else recipe
        return gr.Dropdown(names, value=chosen), targets_of(chosen, label), recipe, held or load(recipe)

    quietly: dict[str, Any] = {"show_progress": "hidden", "trigger_mode": "always_last"}
    heading.input(
        explained(on_open), [corpus, target, recipe_name, drawn], [corpus, target, recipe_name, drawn], **quietly
    )
    corpus.input(explained(targets_of), [corpus, target], target, **quietly)
    recipe_name.change(explained(load), recipe_name, drawn, **quietly)

    @gr.render(inputs=drawn, triggers=[drawn.change], show_progress="hidden")
    def draw(held: dict[str, Any]) -> None:
        shown, form = settings.validate(Recipe, held, registry), Form(registry)

        def edited(values: dict[Any, Any]) -> Recipe:
            return settings.change(shown, {"target": values[target] or None, **form.changes(values)}, registry)

        def prepared(values: dict[Any, Any]) -> launching.Launch:
            if not values[corpus]:
                raise UserError("There is no corpus to run on; import one first.")
            run_name = (values.get(name) or "").strip() or values[recipe_name]
            return launching.prepare(workspace, values[corpus], {run_name: edited(values)})

        def describe(values: dict[Any, Any]) -> str:
            try:
                launch, recipe = prepared(values), edited(values)
            except UserError as error:
                return render("problem", message=str(error))
            changes = settings.difference(settings.load_recipe(registry, values[recipe_name]), recipe)
            command = _command(values[recipe_name], values[corpus], changes)
            return render(
                "preflight", launch=launch, recipe=recipe, command=command, yaml=settings.to_yaml(recipe.settings())
            )

        with gr.Row():
            with gr.Column(scale=5):
                with gr.Accordion("Evaluation", open=False, key="evaluation"):
                    form.draw(shown, _EVALUATION)
                form.draw(shown, ["transcriber", "augment", "llm", "model", *["train"] * shown.model.follows_schedule])
            with gr.Column(scale=3, elem_classes="sticky"):
                preview = gr.HTML(
                    render("checking"),
                    js_on_load="setTimeout(() => trigger('input'))",
                    apply_default_css=False,
                    elem_classes="view",
                )
                start = gr.Button("Launch", variant="primary")
        inputs = form.components | {recipe_name, corpus, target, name}
        edits = [field.change for field in (*form.fields, corpus, target)]
        gr.on([preview.input, *edits], describe, inputs, preview, **quietly)
        gr.on(
            [switch.input for switch in form.switches],
            explained(lambda v: edited(v).settings()),
            inputs,
            drawn,
            **quietly,
        )
        click_and_go(start, lambda values: link("run", run=prepared(values).start().first.id), inputs)


def _command(recipe: str, corpus: str, changes: dict[str, Any]) -> str:
    words = ["ablatory", "run", recipe, "--corpus", corpus]
    for key, value in changes.items():
        words += ["--set", f"{key}={value if isinstance(value, str) else settings.to_yaml(value, one_line=True)}"]
    return shlex.join(words)
