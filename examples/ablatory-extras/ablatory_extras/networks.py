import torch
from torch import nn


class ForwardGru(nn.Module):
    def __init__(self, in_width: int, out_width: int, layers: int) -> None:
        super().__init__()
        self.gru = nn.GRU(in_width, out_width, layers, batch_first=True)

    def forward(self, x: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return self.gru(x)[0]


class Gate(nn.Module):
    def __init__(self, width: int, auxiliary_width: int) -> None:
        super().__init__()
        self.opening, self.entry = nn.Linear(width, width), nn.Linear(auxiliary_width, width)

    def forward(self, x: torch.Tensor, auxiliary: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return x + self.opening(x).sigmoid() * self.entry(auxiliary)
