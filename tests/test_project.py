import ast
import re
import runpy
from collections import Counter
from importlib import import_module

import pytest

from ablatory.core import Schedule
from ablatory.core.recipes.descriptions import descriptions
from ablatory.core.recipes.recipe import Recipe
from helpers import DEMO, ROOT, read_table


def test_the_reference_is_up_to_date():
    script = runpy.run_path(str(ROOT / "scripts" / "make_reference.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == "\n".join(script["reference"]()) + "\n"


def test_every_option_says_what_it_is_for(registry):
    kinds = [
        Recipe,
        Schedule,
        *(stage for stage in registry.stages.values() if stage.__module__.startswith("ablatory.")),
    ]
    assert [(kind, key) for kind in kinds for key, about in descriptions(kind).items() if not about] == []


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))], ids=lambda page: page.name
)
def test_every_link_in_the_docs_leads_somewhere(page):
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def test_the_built_in_plugins_import_only_published_names():
    """import-linter holds the modules that they import from, and this the names."""
    used = {
        (node.module, alias.name)
        for file in (ROOT / "plugins").rglob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.ImportFrom) and (node.module or "").partition(".")[0] == "core"
        for alias in node.names
    }
    assert {module for module, _ in used} == {"core", "core.compute", "core.training"}
    assert {(module, name) for module, name in used if name not in import_module(f"ablatory.{module}").__all__} == set()


@pytest.mark.parametrize("module", ["core", "core.compute", "core.training"])
def test_the_page_on_plugins_names_everything_that_is_published(module):
    page = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
    assert [name for name in import_module(f"ablatory.{module}").__all__ if not re.search(f"`{name}[`(]", page)] == []


def test_no_folder_of_source_is_crowded():
    files = [file for top in ("core", "plugins", "storage", "ui") for file in (ROOT / top).rglob("*.py")]
    assert [folder for folder, modules in Counter(file.parent for file in files).items() if modules > 15] == []


def test_the_demo_is_small_and_its_totals_are_the_sums_of_its_items():
    rows = read_table(DEMO / "labels.csv")
    assert [int(row["phq8"]) for row in rows] == [
        sum(int(row[k]) for k in row if k.startswith("phq8_")) for row in rows
    ]
    assert sum(file.stat().st_size for file in DEMO.rglob("*.*")) < 8e6
