"""CIEDep-Net's wirings. Each is built for the inputs that are present, given by name with their widths."""

from collections.abc import Mapping

import torch
from torch import nn

from . import CIEDepNet

Widths = Mapping[str, int]
_SPEECH, _LANGUAGE = ("mel", "ssl"), ("score", "summary")


def build_network(options: CIEDepNet, widths: Widths, outputs: int) -> nn.Module:
    wiring = {"staged": Staged, "late": LateFusion, "early": EarlyFusion}[options.wiring]
    network = (wiring if widths.keys() & set(_SPEECH) else InterpretationOnly)(options, widths, outputs)
    return FromScore(network, outputs) if options.start_from_score and "score" in widths else network


class FromScore(nn.Module):
    """Adds a network's outputs, which begin at 0, to a fixed line through the score."""

    def __init__(self, network: nn.Module, outputs: int) -> None:
        super().__init__()
        self.network, self.line = network, nn.Linear(1, outputs).requires_grad_(False)
        self.silence()

    def silence(self) -> None:
        """Leave only the line."""
        *_, last = (layer for layer in self.network.get_submodule("head").modules() if isinstance(layer, nn.Linear))
        for parameter in last.parameters():
            nn.init.zeros_(parameter)

    def forward(self, mask: torch.Tensor, **inputs: torch.Tensor) -> torch.Tensor:
        return self.line(inputs["score"][:, 0]) + self.network(mask, **inputs)


def _masked_mean(x: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    return x.masked_fill(~mask[..., None], 0).sum(dim=1) / mask.sum(dim=1, keepdim=True)


def _head(width: int, hidden: int, dropout: float, outputs: int) -> nn.Module:
    if not hidden:
        return nn.Linear(width, outputs)
    return nn.Sequential(nn.Linear(width, hidden), nn.ReLU(), nn.Dropout(dropout), nn.Linear(hidden, outputs))


class Staged(nn.Module):
    def __init__(self, options: CIEDepNet, widths: Widths, outputs: int) -> None:
        super().__init__()
        width = options.width
        self.cognition = options.cognition.build(widths["mel"], width) if "mel" in widths else None
        self.entry = None if self.cognition else nn.Linear(widths["ssl"], width)
        fusions = {name: getattr(options, f"{name}_fusion") for name in _LANGUAGE if name in widths}
        self.language = nn.ModuleDict({name: fusion.build(width, widths[name]) for name, fusion in fusions.items()})
        self.interpretation = options.interpretation.build(width, width) if fusions else None
        self.ssl_fusion = options.ssl_fusion.build(width, widths["ssl"]) if widths.keys() >= set(_SPEECH) else None
        self.expression = options.expression.build(width, width)
        self.head = _head(width, options.hidden_head * width // 2, options.dropout, outputs)

    def forward(self, mask: torch.Tensor, **inputs: torch.Tensor) -> torch.Tensor:
        x = self.entry(inputs["ssl"]) if self.entry else inputs["mel"]
        if self.cognition:
            x = self.cognition(x, mask)
        for name, fusion in self.language.items():
            x = fusion(x, inputs[name], mask)
        if self.interpretation:
            x = self.interpretation(x, mask)
        if self.ssl_fusion:
            x = self.ssl_fusion(x, inputs["ssl"], mask)
        return self.head(_masked_mean(self.expression(x, mask), mask))


class _ConditionedSummary(nn.Module):
    """The summary conditioned on the score, or whichever of the two is present, as one vector."""

    def __init__(self, options: CIEDepNet, widths: Widths) -> None:
        super().__init__()
        self.main = "summary" if "summary" in widths else "score"
        self.width = widths[self.main]
        self.fusion = options.score_fusion.build(self.width, 1) if widths.keys() >= set(_LANGUAGE) else None

    def forward(self, inputs: Mapping[str, torch.Tensor], mask: torch.Tensor) -> torch.Tensor:
        x = inputs[self.main]
        return (self.fusion(x, inputs["score"], mask[:, :1]) if self.fusion else x)[:, 0]


class InterpretationOnly(nn.Module):
    def __init__(self, options: CIEDepNet, widths: Widths, outputs: int) -> None:
        super().__init__()
        self.language = _ConditionedSummary(options, widths)
        self.head = _head(self.language.width, self.language.width // 2, options.dropout, outputs)

    def forward(self, mask: torch.Tensor, **inputs: torch.Tensor) -> torch.Tensor:
        return self.head(self.language(inputs, mask))


class LateFusion(nn.Module):
    def __init__(self, options: CIEDepNet, widths: Widths, outputs: int) -> None:
        super().__init__()
        width, backbones = options.width, {"mel": options.cognition, "ssl": options.expression}
        self.speech = nn.ModuleDict(
            {name: backbones[name].build(widths[name], width) for name in _SPEECH if name in widths}
        )
        self.language = _ConditionedSummary(options, widths) if widths.keys() & set(_LANGUAGE) else None
        self.narrow = self.language and nn.Linear(self.language.width, width)
        joined = width * (len(self.speech) + bool(self.language))
        self.head = _head(joined, width // 2, options.dropout, outputs)

    def forward(self, mask: torch.Tensor, **inputs: torch.Tensor) -> torch.Tensor:
        vectors = [_masked_mean(backbone(inputs[name], mask), mask) for name, backbone in self.speech.items()]
        if self.language and self.narrow:
            vectors.append(self.narrow(self.language(inputs, mask)).relu())
        return self.head(torch.cat(vectors, dim=-1))


class EarlyFusion(nn.Module):
    def __init__(self, options: CIEDepNet, widths: Widths, outputs: int) -> None:
        super().__init__()
        self.names = sorted(widths)
        self.entry = nn.Linear(sum(widths.values()), options.width)
        self.expression = options.expression.build(options.width, options.width)
        self.head = _head(options.width, options.hidden_head * options.width // 2, options.dropout, outputs)

    def forward(self, mask: torch.Tensor, **inputs: torch.Tensor) -> torch.Tensor:
        x = self.entry(torch.cat([inputs[name].expand(-1, mask.shape[1], -1) for name in self.names], dim=-1))
        return self.head(_masked_mean(self.expression(x, mask), mask))
