"""Launch, Studies, Prompts and Plugins do what they show, also in a hurry and on a slow connection."""

import json
import random
import re
import threading
from contextlib import contextmanager, suppress
from functools import reduce

import pytest
from own_plugins import write_own_plugin
from playwright.sync_api import expect

from ablatory.core import UserError
from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import prepare_study
from ablatory.core.recipes.study_design import design_study
from helpers import TINY_EMBEDDER, planted_rows, setting, write_table
from mock_servers import mock_server

# Holds up each request and each reply. Keeps every section open, and notes every error and what each click saw.
WATCH = """(longest) => {
    const fetchNow = window.fetch;
    let seed = 1;
    const share = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
    const pause = () => new Promise((wake) => setTimeout(wake, share() * longest));
    window.fetch = async (...request) => {
        await pause();
        const reply = await fetchNow(...request);
        await pause();
        await window.held;
        return reply;
    };
    window.errors = new Set();
    const look = () => {
        document.querySelectorAll("details.section:not([open])").forEach((section) => (section.open = true));
        const showing = document.querySelectorAll(".toast, .toast-body, .view [role=alert], .view [aria-invalid]");
        showing.forEach((error) => errors.add(error.textContent));
    };
    new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
    look();
    addEventListener("click", () => {
        const controls = [...document.querySelectorAll("#page-launch .field > :enabled:is(input, select, textarea)")];
        window.seen = Object.fromEntries(controls.map((control) => [control.id.replace("launch:", ""), control.value]));
    }, true);
}"""


@pytest.fixture
def lab(workspace, tmp_path):
    lab = Lab(workspace.folder)
    import_corpus(lab.workspace, write_table(tmp_path / "labels.csv", planted_rows(tmp_path, 20)), "words")
    write_own_plugin(workspace)
    yield lab
    cancel_all(lab)


def cancel_all(lab):
    for run in lab.workspace.runs.newest():
        with suppress(UserError):
            lab.cancel(run.id)


@pytest.fixture
def opened(lab, dashboard):
    @contextmanager
    def open_at(link, latency=0):
        with dashboard(lab.workspace, link) as page:
            expect(page.locator(".page h1:visible")).to_be_visible()
            page.evaluate(WATCH, latency)
            yield page

    return open_at


def visit(page, title):
    page.locator(".menu").get_by_role("link", name=title).click()
    expect(page.locator(f"#page-{title.lower()} h1").first).to_be_visible()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def launch(page, lab, name="Launch"):
    button(page, name).dblclick()
    page.wait_for_url(re.compile(r"#run\?"))
    cancel_all(lab)
    return lab.result(page.url.rpartition("=")[2])


def as_shown(recipe, key):
    value = reduce(lambda options, part: options[part], key.split("."), recipe)
    if isinstance(value, dict | list):
        return value["name"] if isinstance(value, dict) else ", ".join(value)
    return "" if value is None else str(value)


class Walk:
    """Someone who goes from page to page, and waits for nothing but the control that they want next."""

    def __init__(self, page, lab, seed):
        self.page, self.lab, self.random = page, lab, random.Random(seed)
        self.saved, self.level, self.strategy, self.typed_under, self.launched = {}, 3, "cot", set(), 0

    def look_around(self):
        visit(self.page, self.random.choice(["Corpora", "Studies", "Plugins", "Storage", "Predict", "Prompts"]))

    def save_a_strategy(self):
        visit(self.page, "Prompts")
        name, text = self.random.choice(["mine", "yours"]), f"{{dialogue}} Saved {self.random.random()}"
        setting(self.page, "llm.strategy").select_option(self.random.choice(["cot", "standard"]))
        setting(self.page, "llm.strategy.score_prompt").fill(text)
        setting(self.page, "name").fill(name)
        button(self.page, "Save as a strategy").click()
        self.page.locator(".toast", has_text=f"Saved. Choose {name}").evaluate("toast => toast.remove()")
        self.saved[name] = text

    def edit_the_plugin(self):
        self.level += 1
        write_own_plugin(self.lab.workspace, self.level)

    def edit_and_launch(self):
        page = self.page
        visit(page, "Launch")
        expect(setting(page, "model.level")).to_have_value(str(self.level))
        for key in self.random.choices(["llm.strategy", "llm.strategy", "prompt", "folds", "seed", "recipe"], k=3):
            if key == "llm.strategy":
                self.strategy = self.random.choice(["cot", "standard", *self.saved, *self.saved])
                setting(page, key).select_option(self.strategy)
            elif key == "prompt":
                setting(page, "llm.strategy.score_prompt").fill(f"{{dialogue}} Typed {self.random.random()}")
                self.typed_under.add(self.strategy)
            elif key == "recipe":
                for recipe in ("flat", "talk"):
                    setting(page, key).select_option(recipe)
            else:
                setting(page, key).fill(str(self.random.randint(2, 4)))
        button(page, "Launch").dblclick()
        seen = page.evaluate("seen")
        page.wait_for_url(re.compile(r"#run\?"))
        self.launched += 1
        (run, *earlier) = self.lab.workspace.runs.newest()
        cancel_all(self.lab)
        assert len(earlier) + 1 == self.launched
        self.check(run, seen)

    def check(self, run, seen):
        assert [seen.pop(key) for key in ("recipe", "corpus", "target", "name")] == [run.name, "words", "", ""]
        assert {key: as_shown(run.recipe, key) for key in seen} == {k: v if v != "off" else "" for k, v in seen.items()}
        strategy = run.recipe["llm"]["strategy"]
        assert (strategy["name"], run.recipe["model"]["level"]) == (self.strategy, self.level)
        if self.strategy in self.saved.keys() - self.typed_under:
            assert strategy["score_prompt"] == self.saved[self.strategy]


def test_whatever_the_order_of_pages_saves_and_plugin_edits_a_run_is_the_form_that_launched_it(lab, opened):
    with opened("#studies?study=my+own+design&recipe=flat&sweep1=model.level&values1=1", latency=200) as page:
        page.on("dialog", lambda dialog: dialog.accept())
        page.evaluate("location.hash = 'launch?recipe=talk'")
        expect(page.get_by_text("Model: flat")).to_be_visible()
        walk = Walk(page, lab, seed=4)
        for _ in range(8):
            moves = [walk.look_around, walk.look_around, walk.save_a_strategy, walk.edit_the_plugin]
            for move in [*walk.random.sample(moves, 3), walk.edit_and_launch]:
                move()
        assert [error for error in page.evaluate("[...errors]") if not error.startswith("Saved.")] == []
    assert {"mine", "yours"} & {run.recipe["llm"]["strategy"]["name"] for run in lab.workspace.runs.newest()}


def test_edits_outlast_switches_and_late_replies_and_a_refused_one_blocks_the_launch(lab, opened):
    with opened("#prompts") as page:
        prompt, strategy = setting(page, "llm.strategy.score_prompt"), setting(page, "llm.strategy")
        prompt.fill("{dialogue} Mine")
        for name in ("standard", "items", "cot-self-consistency"):
            strategy.select_option(name)
            expect(page.get_by_text(f"Strategy: {name}", exact=True)).to_be_visible()
        expect(prompt).to_have_value("{dialogue} Mine")

        page.evaluate("location.hash = 'launch?recipe=talk'")
        for name in ("items", "cot"):
            setting(page, "llm.strategy").select_option(name)
            expect(page.get_by_text(f"Strategy: {name}", exact=True)).to_be_visible()
        expect(setting(page, "llm.strategy.summary_tokens")).to_have_value("33")

        # The reply to the first digit arrives after the others have been typed.
        page.evaluate("() => { window.held = new Promise((release) => (window.release = release)) }")
        with page.expect_response("**/component_server/**"):
            setting(page, "seed").fill("1")
        page.keyboard.type("23")
        page.evaluate("release()")
        expect(page.get_by_text("Changed from the recipe: seed.")).to_be_visible()
        page.keyboard.type("4")
        expect(setting(page, "seed")).to_have_value("1234")

        setting(page, "folds").fill("one")
        expect(setting(page, "folds")).to_have_accessible_description(re.compile("'folds' cannot be 'one'"))
        setting(page, "model").select_option("tfidf")
        expect(page.get_by_text("Model: tfidf")).to_be_visible()
        expect(setting(page, "model.level")).to_have_count(0)
        expect(setting(page, "folds")).to_have_value("one")
        button(page, "Launch").click()
        expect(page.locator(".toast")).to_contain_text("'folds' cannot be 'one'")
        assert lab.workspace.runs.count() == 0
        page.locator(".field", has=setting(page, "folds")).get_by_role("button", name="Undo").click()
        run = launch(page, lab)
        assert (run.recipe["folds"], run.changes.keys(), lab.workspace.runs.count()) == (5, {"seed", "model"}, 1)


def test_a_try_that_hangs_is_stopped_and_the_next_one_answers(lab, opened):
    asked, finished = threading.Event(), threading.Event()

    def stream(text):
        yield f"data: {json.dumps({'choices': [{'index': 0, 'delta': {'content': text}}]})}\n\n"
        finished.wait(200)

    def hang(*_):
        asked.set()
        finished.wait(200)
        return 200, []

    with (
        mock_server(hang) as silent,
        mock_server(lambda *_: (200, stream("Thinking"))) as slow,
        opened("#prompts") as page,
    ):
        try:
            setting(page, "llm").select_option("server")
            setting(page, "llm.url").fill(silent)
            button(page, "Try it on this participant").click()
            assert asked.wait(100)
            expect(button(page, "Stop")).to_be_visible()
            page.reload()
            button(page, "Stop").click()
            expect(page.get_by_text("The try was stopped.")).to_be_visible()
            expect(button(page, "Stop")).to_have_count(0)

            setting(page, "llm.url").fill(slow)
            button(page, "Try it on this participant").click()
            expect(page.locator(".streaming").first).to_have_text("Thinking")
        finally:
            finished.set()
        expect(setting(page, "llm.url")).to_have_value(slow)


def test_a_used_name_is_replaced_only_when_that_is_confirmed(lab, opened):
    def saved(kind, name):
        return lab.registry.stages[kind, name]()

    lab.save_strategy("mine", "talk", {"llm.strategy.score_prompt": "{dialogue} Old"})
    lab.register_model("mini", "sentence", TINY_EMBEDDER)
    before = (lab.folder / "plugins" / "mini.preset.yaml").read_text()
    with opened("#prompts") as page:
        setting(page, "llm.strategy.score_prompt").fill("{dialogue} New")
        setting(page, "name").fill("mine")
        for answer, text in (("dismiss", "{dialogue} Old"), ("accept", "{dialogue} New")):
            with page.expect_event("dialog") as asking:
                button(page, "Save as a strategy").click()
            assert "Replace what is saved as 'mine'?" in asking.value.message
            getattr(asking.value, answer)()
            expect(button(page, "Save as a strategy")).to_be_enabled()
            assert saved("prompting strategy", "mine").score_prompt == text

        visit(page, "Plugins")
        page.get_by_label("Hub name or folder").fill(TINY_EMBEDDER)
        page.get_by_label("Loaded by").select_option("self-supervised")
        page.get_by_label("A name for it").fill("mini")
        with page.expect_event("dialog") as asking:
            button(page, "Register").click()
        asking.value.dismiss()
        expect(button(page, "Register")).to_be_enabled()
        assert (lab.folder / "plugins" / "mini.preset.yaml").read_text() == before


def test_an_edited_plugin_is_checked_and_run_afresh_and_a_stray_script_is_named(lab, opened):
    study = design_study(lab.registry, "flat", swept=[("model.level", 4)], changes={"repeats": 1})
    for run in prepare_study(lab.workspace, study, "words", {"repeats": 1}).start().runs.values():
        assert lab.wait(run.id).status == "finished"
    with opened("#studies?study=my+own+design&recipe=flat&changes=repeats%3D1") as page:
        for number, values in ((1, "3, 4"), (2, "5,4")):
            setting(page, f"sweep{number}").select_option("model.level")
            setting(page, f"values{number}").fill(values)
        expect(page.get_by_text("3 arms: flat; model.level = 4; model.level = 5.")).to_be_visible()
        expect(page.get_by_text("Already run")).to_be_visible()

        visit(page, "Plugins")
        button(page, "Check flat").click()
        expect(page.locator("#page-plugins .badge.finished")).to_be_visible()
        write_own_plugin(lab.workspace, answer="np.nan")
        (lab.folder / "plugins" / "stray.py").write_text("import sys; sys.exit(3)")
        button(page, "Check flat").click()
        expect(page.locator("#page-plugins .badge.failed")).to_be_visible()
        expect(page.get_by_text("The plugin stray.py was left out")).to_be_visible()

        visit(page, "Studies")
        expect(page.get_by_text("15 fits of phq8")).to_be_visible()
        expect(page.get_by_text("Already run")).to_have_count(0)


def test_a_launch_that_does_not_fit_can_be_forced_and_models_can_be_fetched(lab, opened, tmp_path):
    (lab.folder / "plugins" / "small_machine.py").write_text(
        "from ablatory.core.support import devices\ndevices.memory_bytes = lambda: 1e6"
    )
    (huge := tmp_path / "huge").mkdir()
    (huge / "pytorch_model.bin").write_bytes(b"weights")
    with opened("#runs") as page:
        button(page, "Run the demo anyway").click()
        page.wait_for_url(re.compile(r"#compare\?study=1"))
        cancel_all(lab)

        page.evaluate("location.hash = 'launch?recipe=flat&corpus=words'")
        setting(page, "model.weights").fill(str(huge))
        button(page, "Download the recipe's models").click()
        expect(page.get_by_text("1 model ready.")).to_be_visible()
        button(page, "Launch").click()
        expect(page.locator(".toast", has_text="force the launch")).to_be_visible()
        assert launch(page, lab, "Launch anyway").recipe["model"]["weights"] == str(huge)

        page.evaluate("location.hash = 'studies?study=my+own+design&recipe=flat&sweep1=model.level&values1=1'")
        setting(page, "corpus").select_option("words")
        setting(page, "changes").fill(f"model.weights={huge}")
        button(page, "Launch anyway").click()
        page.wait_for_url(re.compile(r"#compare\?study=2"))
