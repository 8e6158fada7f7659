"""Pretrained models, by hub name or folder. Once one is downloaded, using it contacts nobody."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from ...storage.cache import fingerprint
from .devices import Precision, hardware, memory_bytes
from .errors import UserError

if TYPE_CHECKING:
    from huggingface_hub import ModelInfo

_SETTINGS_FILES = (".json", ".txt", ".model", ".jinja", ".tiktoken")
_WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")
_MOST_UNSHRUNK = 1e9

ChatPrecision = Literal["auto", "float32", "bfloat16", "int8"]


@dataclass(frozen=True)
class Size:
    parameters: int
    download_bytes: int


@dataclass(frozen=True)
class Pretrained:
    """A model on the Hugging Face hub (`HF_TOKEN` opens gated ones), or a folder in that layout.

    `owner/model@revision` pins a hub model to a commit, a tag or a branch.
    """

    name: str
    precision: ChatPrecision = "float32"
    # Whether `auto` may mean 8 bits, for a large model on a CPU or on a Mac with little memory.
    may_shrink: bool = False

    def resolved_precision(self) -> Precision | Literal["int8"]:
        """What `auto` comes to on this machine."""
        if self.precision != "auto":
            return self.precision
        if self.may_shrink and self._is_too_large():
            return "int8"
        return "bfloat16" if hardware().has_bfloat16 else "float32"

    def _is_too_large(self) -> bool:
        if hardware().kind == "mps":
            # A Mac's GPU shares its memory with every other program, so bfloat16's two bytes a weight may take half.
            return 2 * self.size().parameters > memory_bytes() / 2
        return hardware().kind == "cpu" and self.size().parameters > _MOST_UNSHRUNK

    def bytes_per_weight(self) -> int:
        return {"int8": 1, "bfloat16": 2}.get(self.resolved_precision(), 4)

    def weights(self) -> list[Path]:
        return _weights_in(self.folder())

    def folder(self) -> Path:
        """The model's files, downloaded first if need be."""
        return self._local() or self._download()

    def small_file(self, name: str) -> Path | None:
        """One of its files of settings, without its weights. None if it has none, or if the hub cannot be reached."""
        from huggingface_hub import hf_hub_download

        if (folder := self._local()) and (file := folder / name).exists():
            return file
        try:
            return (
                None if Path(self.name).expanduser().is_dir() else Path(hf_hub_download(filename=name, **self._on_hub))
            )
        except Exception:
            return None

    def is_downloaded(self) -> bool:
        return self._local() is not None

    def check_layer(self, layer: int | None) -> None:
        """Refuse a layer that the model lacks. Until it is downloaded, that cannot be told."""
        if layer and (folder := self._local()):
            config = json.loads((folder / "config.json").read_bytes())
            if layer > (layers := config.get("encoder_layers") or config.get("num_hidden_layers", layer)):
                raise UserError(f"{self.name} has only {layers} layers, and no layer {layer}; choose a lower one.")

    def revision(self) -> str:
        folder = self.folder()
        if folder != Path(self.name).expanduser():
            return folder.name
        return fingerprint(sorted((f.name, f.stat().st_size, f.stat().st_mtime) for f in folder.iterdir()))

    def size(self) -> Size:
        """How large the model is, and how much of it is still to be downloaded."""
        if folder := self._local():
            return Size(sum(map(_count_parameters, _weights_in(folder))), 0)
        info = self._describe()
        wanted = _wanted_files(info)
        listed = sum(file.size or 0 for file in info.siblings or [] if file.rfilename in wanted)
        if not info.safetensors:
            return Size(listed // 4, listed)
        stored = sum(count * (2 if "16" in kind else 4) for kind, count in info.safetensors.parameters.items())
        return Size(info.safetensors.total, listed or stored)

    @property
    def _on_hub(self) -> dict[str, Any]:
        repository, _, revision = self.name.partition("@")
        return {"repo_id": repository, "revision": revision or None}

    def _local(self) -> Path | None:
        from huggingface_hub import try_to_load_from_cache
        from huggingface_hub.errors import HFValidationError

        if (folder := Path(self.name).expanduser()).is_dir():
            if not _weights_in(folder):
                raise UserError(f"The folder {self.name} holds no model weights; name one that save_pretrained wrote.")
            return folder
        try:
            config = try_to_load_from_cache(filename="config.json", **self._on_hub)
        except HFValidationError:
            raise UserError(f"'{self.name}' is neither a folder nor a hub name such as owner/model.") from None
        return Path(config).parent if isinstance(config, str) and _weights_in(Path(config).parent) else None

    def _describe(self) -> "ModelInfo":
        from huggingface_hub import model_info

        try:
            return model_info(files_metadata=True, timeout=20, **self._on_hub)
        except Exception as error:
            raise self._unreachable(error) from error

    def _download(self) -> Path:
        from huggingface_hub import snapshot_download

        wanted = _wanted_files(self._describe())
        try:
            # Weights come last, so that their presence means that the download is whole.
            settings = [file for file in wanted if file.endswith(_SETTINGS_FILES)]
            snapshot_download(allow_patterns=settings, **self._on_hub)
            return Path(str(snapshot_download(allow_patterns=wanted, **self._on_hub)))
        except Exception as error:
            raise self._unreachable(error) from error

    def _unreachable(self, error: Exception) -> UserError:
        reason = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        return UserError(
            f"The model {self.name} cannot be downloaded ({reason}); check the name and the connection, "
            "set HF_TOKEN if it is gated, or name a folder that holds it."
        )


def _wanted_files(info: "ModelInfo") -> list[str]:
    """The settings and one copy of the weights. Repositories often hold the same weights in five formats."""
    files = [file.rfilename for file in info.siblings or []]
    files = [file for file in files if "/" not in file or file[0].isdigit()]  # 1_Pooling/ and the like
    suffix = ".safetensors" if any(file.endswith(".safetensors") for file in files) else ".bin"
    weights = [file for file in files if file.endswith(suffix) and "model" in file and ".fp" not in file]
    return [file for file in files if file.endswith(_SETTINGS_FILES)] + weights


def _weights_in(folder: Path) -> list[Path]:
    for name in _WEIGHT_FILES:
        index = folder / f"{name}.index.json"
        shards = set(json.loads(index.read_bytes())["weight_map"].values()) if index.exists() else {name}
        if all((folder / shard).exists() for shard in shards):
            return [folder / shard for shard in shards]
    return []


def _count_parameters(weights: Path) -> int:
    from safetensors import safe_open

    if weights.suffix != ".safetensors":
        return weights.stat().st_size // 4
    with safe_open(weights, "numpy") as file:
        return sum(math.prod(file.get_slice(name).get_shape()) for name in file.keys())  # noqa: SIM118
