import pytest
from ablatory_extras import Gated, Gru, TurnByTurn

from ablatory.core.contracts import assert_sound


@pytest.mark.parametrize("stage", [Gru(), Gru(layers=2), Gated(), TurnByTurn()])
def test_it_keeps_its_contract(stage):
    assert_sound(stage)
