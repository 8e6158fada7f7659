import pytest

from ablatory import core
from ablatory.core.recipes import hookspecs
from ablatory.core.recipes.descriptions import descriptions
from ablatory.core.recipes.registry import Registry

PLUGIN = """
from ablatory.core import Augmenter, hookimpl

class Louder(Augmenter):
    name = "{name}"

    def augment(self, samples, random):
        return samples * {gain}

@hookimpl
def {hook}():
    return [Louder]
"""


def registry_with(folder, name="louder", hook="ablatory_augmenters", gain=2):
    (folder / "mine.py").write_text(PLUGIN.format(name=name, hook=hook, gain=gain))
    return Registry(folder)


def test_every_public_kind_is_registered_through_the_hook_that_is_specified_for_it(tmp_path):
    bases = [own for own in vars(core).values() if isinstance(own, type) and "kind" in vars(own)]
    bases = [base for base in bases if issubclass(base, core.Stage)]
    assert len(bases) == 11
    for base in bases:
        (hook,) = [name for name, specified in hookspecs.HOOKS.items() if specified.base is base]
        (tmp_path / f"{hook}.py").write_text(
            PLUGIN.format(name="mine", hook=hook, gain=1).replace("Augmenter", base.__name__)
        )
    loaded = Registry(tmp_path)
    assert loaded.problems == []
    assert {kind for kind, name in loaded.stages if name == "mine"} == {base.kind for base in bases}


def test_a_workspace_plugins_options_are_described_and_so_are_its_presets(tmp_path):
    option = '    gain: int = 2\n    """How much\n    louder."""\n\n    def augment'
    (tmp_path / "mine.py").write_text(
        PLUGIN.format(name="louder", hook="ablatory_augmenters", gain=2).replace("    def augment", option)
    )
    (tmp_path / "loudest.preset.yaml").write_text("{kind: augmenter, stage: {name: louder, gain: 9}}")
    stages = Registry(tmp_path).stages
    assert (
        descriptions(stages["augmenter", "louder"])
        == descriptions(stages["augmenter", "loudest"])
        == {"gain": "How much louder."}
    )


def test_a_file_in_the_workspace_is_a_plugin_and_editing_it_changes_its_cache_keys(tmp_path):
    first = registry_with(tmp_path).stages["augmenter", "louder"]().identity()
    assert registry_with(tmp_path).stages["augmenter", "louder"]().identity() == first
    assert registry_with(tmp_path, gain=3).stages["augmenter", "louder"]().identity() != first


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"hook": "ablatory_augmentors"}, "unknown hook 'ablatory_augmentors'"),
        ({"hook": "ablatory_models"}, "subclasses of Model"),
        ({"name": "pitch"}, "already taken"),
        ({"gain": "("}, "SyntaxError"),
    ],
)
def test_a_faulty_plugin_is_reported_and_the_rest_still_load(tmp_path, registry, fault, message):
    loaded = registry_with(tmp_path, **fault)
    (problem,) = loaded.problems
    assert "mine.py" in problem
    assert message in problem
    assert loaded.stages == registry.stages
