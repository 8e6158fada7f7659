"""Score a new recording, or a whole corpus, with a finished run's models."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from .....core import UserError
from .....core.lab import Lab
from .....core.runs.trained import load_trained
from ... import forms
from ...rendering import parts, render
from ...view import reported, view
from . import cohort
from .excerpts import excerpts

_OFFERED = 200
_ABOUT_COVARIATES = "This model also reads these. Type each value after its =, or nothing where it is not known."
# Past Gradio's queue, whose stream of results can close just as an event is sent, and leave it unanswered.
_QUIETLY: dict[str, Any] = {"queue": False, "show_progress": "hidden", "trigger_mode": "always_last"}
# The button lies at the foot of a long column, and in a narrow window the score lies under that.
_COME_INTO_SIGHT = "watch('value', () => element.firstElementChild?.scrollIntoView({block: 'center'}))"
_VOICES = [("As in the model's corpus", 0), ("One person", 1), ("Two people", 2)]


def build(lab: Lab) -> None:
    trained = partial(lab.workspace.runs.newest, status="finished", kind="fit")
    page = view(lab, lambda _: render("predict", has_models=bool(trained(1))))
    with gr.Row():
        with gr.Column(scale=2):
            run = gr.Dropdown([], label="Trained by", interactive=True)
            with gr.Column() as sound:
                upload = gr.File(label="Recording, as audio or video", height=150)
                with gr.Accordion("Or record it now", open=False):
                    spoken = gr.Audio(sources=["microphone"], type="filepath", show_label=False, buttons=[])
                voices = gr.Radio(_VOICES, value=0, label="Who speaks in it, if there is no transcript")
            transcript = gr.File(label="Transcript, if there is one", height=150)
            written = gr.Textbox(label="Or a written answer", lines=3)
            with gr.Accordion("For a model of a table of features", open=False):
                table = gr.File(label="This person's features, with the same columns", height=150)
            known = gr.Textbox(label="Covariates", info=_ABOUT_COVARIATES, lines=2, visible=False)
            swapped = gr.Checkbox(label="Swap the roles: the other speaker is the participant")
            score = gr.Button("Score it", variant="primary")
        with gr.Column(scale=3):
            result = gr.HTML(apply_default_css=False, elem_classes="view", js_on_load=_COME_INTO_SIGHT, min_height=80)
    asked, answer = gr.Textbox(visible=False), gr.JSON(visible=False)

    def models() -> dict[str, str]:
        runs = trained(_OFFERED)
        corpora = lab.workspace.corpora.names()
        return {
            str(one.id): f"{one.name} (run {one.id}, {one.target['name']} in {corpora[one.corpus_id]})" for one in runs
        }

    cohort.build(lab, models)

    def refill(event: gr.EventData, chosen: str | None) -> gr.Dropdown:
        choices = models()
        value = next((key for key in (event.query.get("run"), chosen, *choices) if key in choices), None)
        return gr.Dropdown([(title, key) for key, title in choices.items()], value=value)

    def takes_sound(chosen: str | None) -> bool:
        """A model that was trained on text alone has no use for a recording."""
        return not chosen or any(one.seconds for one in lab.workspace.corpora.people(lab.result(chosen).corpus_id))

    def ask_for_covariates(chosen: str | None) -> gr.Textbox:
        wanted = []
        with suppress(UserError):  # Scoring gives the cause.
            wanted = load_trained(lab.workspace, chosen).recipe(lab.registry).attributes() if chosen else []
        return gr.Textbox("\n".join(f"{name} = " for name in wanted), visible=bool(wanted))

    def predict(
        note: str,
        chosen: str | None,
        file: str | None,
        recorded: str | None,
        lines: str | None,
        text: str,
        swap: bool,
        heard: int,
        features: str | None,
        covariates: str | None,
    ) -> dict[str, str]:
        try:
            if not chosen:
                raise UserError("There is no trained model yet; launch a run first.")
            audio = (file or recorded) if takes_sound(chosen) else None
            labels = forms.parsed(covariates)
            options: dict[str, Any] = {"swap_roles": swap, "voices": heard or None, "features": features}
            made = lab.predict(chosen, audio, lines, text=text, labels=labels, **options)
            names = [
                Path(own).name if own != recorded else "what you recorded" for own in (audio, lines, features) if own
            ]
            names += ["the written answer"] * bool(text.strip() and not lines)
            html = render("prediction", made=made, run=chosen, names=names, excerpts=excerpts(made.recordings))
        except Exception as error:
            html = parts.problem(reported(error))
        return {"asked": note, "html": html}

    page.input(refill, run, run, **_QUIETLY)
    run.change(lambda chosen: gr.Column(visible=takes_sound(chosen)), run, sound, **_QUIETLY)
    run.change(ask_for_covariates, run, known, **_QUIETLY)
    # A score is of what was there when it was asked for, and a transcript belongs to the recording that it came with.
    inputs = [run, upload, spoken, transcript, written, swapped, voices, table, known]
    # The server fills the covariates in, perhaps after a score has come, so only typing there counts.
    gr.on([known.input, *(control.change for control in inputs[:-1])], None, None, result, js="() => ''")
    of_the_recording = [transcript, written, swapped, voices]
    gr.on([upload.clear, spoken.clear], None, None, of_the_recording, js="() => [null, '', false, 0]")
    upload.upload(None, None, [spoken, written], js="() => [null, '']")
    spoken.start_recording(None, None, [upload, transcript, written], js="() => [null, null, '']")
    # A request carries a note of the controls as they were. Its answer is shown only if they are still the same.
    # The server may meanwhile turn one kind of empty value into another.
    note = f"JSON.stringify(values.slice(0, {len(inputs)}).map((value) => value?.path || value || null))"
    ask = f"(_, ...values) => [{note}, ...values.slice(0, {len(inputs)})]"
    show = f"(answer, shown, ...values) => (answer.asked === {note} ? answer.html : shown)"
    score.click(
        predict, [asked, *inputs], answer, js=ask, queue=False, trigger_mode="always_last", show_progress_on=result
    ).then(None, [answer, result, *inputs], result, js=show)
