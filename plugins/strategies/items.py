from ...core import Strategy


class Phq8Items(Strategy):
    name = "phq8-items"

    def assess(self, turns, model): ...
