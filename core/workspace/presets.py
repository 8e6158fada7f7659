"""A preset is a stage's options saved under a name of their own. It holds no code."""

import re

from ..stages.stage import Stage
from ..support.errors import UserError
from ..support.saving import save
from ..support.yaml_text import to_yaml
from . import Workspace


class NameInUseError(UserError):
    def __init__(self, name: str) -> None:
        super().__init__(f"'{name}' has been saved before; choose another name, or replace it.", typed="--replace")
        self.name = name


def save_preset(workspace: Workspace, name: str, stage: Stage, *, replace: bool = False) -> None:
    """It is then chosen like any other stage."""
    require_plain_name(name)
    file = workspace.subfolder("plugins") / f"{name}.preset.yaml"
    origins = {
        origin for (kind, known), origin in workspace.registry.origins.items() if known == name and kind != "instrument"
    }
    if origins - {file.name} or (origins and (stage.kind, name) not in workspace.registry.stages):
        raise UserError(f"There is already a stage named '{name}'; choose another name.")
    if file.exists() and not replace:
        raise NameInUseError(name)
    saved = {"kind": stage.kind, "stage": {**stage.settings(), "name": stage.based_on or stage.name}}
    save(file, to_yaml(saved) + "\n")


def require_plain_name(name: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9-]{0,60}", name):
        raise UserError(
            "A name starts with a letter, and has only lower-case letters, digits and hyphens, such as my-gru."
        )


def hub_stages(workspace: Workspace) -> dict[str, type[Stage]]:
    """The stages that load whichever pretrained model their `model` option names."""
    stages = workspace.registry.stages.values()
    return {
        stage.name: stage
        for stage in stages
        if "model" in stage.model_fields and not stage.based_on and stage.pretrained is not Stage.pretrained
    }


def register_model(workspace: Workspace, name: str, stage_name: str, model: str, *, replace: bool = False) -> Stage:
    """Name a hub model or a folder as a stage. It is looked up now, and downloaded when first used."""
    stages = hub_stages(workspace)
    if stage_name not in stages:
        raise UserError(f"'{stage_name}' does not load pretrained models; choose from {', '.join(stages)}.")
    stage = stages[stage_name].model_validate({"model": model.strip()}, context=workspace.registry)
    for pretrained in stage.pretrained():
        pretrained.size()
    save_preset(workspace, name, stage, replace=replace)
    return stage
