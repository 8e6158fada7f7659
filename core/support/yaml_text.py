"""Reading and writing YAML."""

from typing import Any

import yaml

from .errors import UserError

_MOST_LEVELS, _MOST_VALUES = 40, 100_000


class _TextLoader(yaml.SafeLoader):
    """Leaves typing to the options, since YAML would read the ID 007 as 7 and the language `no` as false."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


def parse_yaml(text: str | bytes, source: str) -> Any:
    try:
        _check_size(text, source)
        return yaml.load(text, _TextLoader)
    except yaml.YAMLError as error:
        raise UserError(f"{source} is not valid YAML: {' '.join(str(error).split())}") from None


def _check_size(text: str | bytes, source: str) -> None:
    """An alias counts as all that it stands for, since aliases of aliases make millions of values from a few lines."""
    values = 0
    # How many values each anchor stands for, and how many levels.
    anchored: dict[str | None, tuple[int, int]] = {}
    # For each list or mapping that is still open: its anchor, the values before it, and the levels under it.
    around: list[tuple[str | None, int, int]] = []
    for event in yaml.parse(text, _TextLoader):
        levels = 0
        if isinstance(event, yaml.CollectionStartEvent):
            around.append((event.anchor, values, 0))
            # Until it ends, an alias of it would put it inside itself.
            anchored[event.anchor], values = (0, _MOST_LEVELS), values + 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before, under = around.pop()
            anchored[anchor] = (values - before, levels := under + 1)
        elif isinstance(event, yaml.AliasEvent):
            more, levels = anchored.get(event.anchor, (1, 0))
            values += more
        else:
            values += 1
        if around:
            around[-1] = (*around[-1][:2], max(levels, around[-1][2]))
        if len(around) + levels > _MOST_LEVELS:
            raise UserError(f"{source} is nested more than {_MOST_LEVELS} levels deep; write it more simply.")
        if values > _MOST_VALUES:
            raise UserError(f"{source} comes to more than {_MOST_VALUES:,} values, aliases included; shorten it.")


def to_yaml(settings: Any, *, one_line: bool = False) -> str:
    text = yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, default_flow_style=one_line, width=10**6)
    return text.removesuffix("...\n").strip()
