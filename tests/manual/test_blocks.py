"""Runs every code block of the README and the manual. docs/architecture.md says how to add a page."""

import os
import re
import shlex
import shutil
from contextlib import contextmanager, nullcontext, suppress
from inspect import isgeneratorfunction
from unittest import mock

import pytest
from manual.blocks import PAGES, Block, blocks, spans
from manual.pages import BEFORE, NOT_RUN, SLOW
from manual.reader import Reader, check_without_running, with_small_recipes, words_of

from ablatory import plugins
from ablatory.core import CorpusFormat, UserError, hookimpl, jobs
from ablatory.core.lab import Lab
from ablatory.core.recipes import settings
from helpers import DEMO, ROOT, read_table, work_in_this_process, write_table

WITH_CODE = [page for page in PAGES if any(block.language != "text" for block in blocks(page))]


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """The openings of some of the demo's interviews, and one cache for all the pages."""
    folder = tmp_path_factory.mktemp("manual")
    rows = read_table(DEMO / "labels.csv")[:16]
    (folder / "corpus" / "audio").mkdir(parents=True)
    for row in rows:
        write_table(folder / "corpus" / row["transcript"], read_table(DEMO / row["transcript"])[:4])
        shutil.copy(DEMO / row["audio"], folder / "corpus" / row["audio"])
    write_table(folder / "corpus" / "labels.csv", rows)
    return folder


@pytest.fixture
def reader(shared, tmp_path, monkeypatch):
    table = shutil.copytree(shared / "corpus", tmp_path / DEMO.relative_to(ROOT)) / "labels.csv"
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(jobs, "_spawn", work_in_this_process)
    monkeypatch.setattr(plugins, "ablatory_synthetic_corpora", hookimpl(lambda: {"demo": table}))
    with_small_recipes(monkeypatch)
    places = {"ABLATORY_WORKSPACE": str(tmp_path / "workspace"), "ABLATORY_CACHE": str(shared / "cache")}
    with mock.patch.dict(os.environ, places):
        reader = Reader(NOT_RUN)
        reader.lab.import_corpus(table, "demo")
        yield reader


@pytest.mark.slow
@pytest.mark.parametrize("page", [pytest.param(page, marks=[pytest.mark.slow] * (page in SLOW)) for page in WITH_CODE])
def test_every_block_of_the_page_runs(page, reader):
    before = BEFORE.get(page, lambda _: None)
    with contextmanager(before)(reader) if isgeneratorfunction(before) else nullcontext(before(reader)):
        for block in (block for block in blocks(page) if block.language != "text"):
            try:
                reader.follow(block)
            except Exception as error:
                error.add_note(f"In the block at line {block.line} of {page}:\n{block.text}")
                raise


@pytest.mark.parametrize("page", PAGES)
def test_every_command_within_a_sentence_exists(page):
    for span in spans(page):
        if re.match(r"(\w+=\S+ )*(\.venv/bin/)?(ablatory|python3?|pip install) ", span):
            check_without_running(words_of(span))


def test_every_setting_and_method_within_a_sentence_exists(registry):
    written = {span for page in PAGES for span in spans(page)}
    methods = {name for span in written for name in re.findall(r"\blab\.(\w+)", span)}
    assert [name for name in methods if not hasattr(Lab, name)] == []

    takers = [settings.load_recipe(registry, name) for name in registry.recipes]
    takers += [kind() for kind in registry.named(CorpusFormat).values()]

    def is_taken(assignment):
        for taker in takers:
            with suppress(UserError):
                return settings.change(taker, dict([settings.parse_assignment(assignment)]), registry)

    # Capitals stand for a value of the reader's own.
    assignments = [shlex.split(span)[1] for span in written if re.fullmatch(r"--set [^A-Z]+=[^A-Z]+", span)]
    assert len(assignments) > 20
    assert [one for one in assignments if not is_taken(one)] == []


def test_no_command_hides_in_a_block_of_plain_text_and_nothing_is_listed_in_vain():
    written = [block for page in PAGES for block in blocks(page)]
    assert [
        one for one in written if one.language == "text" and re.search(r"^(ablatory|python) ", one.text, re.M)
    ] == []
    lines = [line for block in written for line in block.text.splitlines()]
    assert [pattern for pattern in NOT_RUN if not any(re.search(pattern, line) for line in lines)] == []
    assert {*SLOW, *BEFORE} <= set(WITH_CODE)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("sh", "ablatory run tfidf --corpus demo --set model.no_such_setting=1"),
        ("sh", "ablatory serve --window --no-such-option"),
        ("sh", "pip install -e '.[no_such_extra]'"),
        ("yaml", "model: no-such-model"),
        ("csv", "participant,text,phq9\np1,Low.,99"),
    ],
)
def test_a_faulty_block_is_noticed(reader, language, text):
    with pytest.raises((UserError, AssertionError)):
        reader.follow(Block(language, text, 1, None))
