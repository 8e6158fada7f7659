"""Opens pictures, and puts them into the figures of views."""

import base64
import io
from pathlib import Path
from typing import Any

from PIL import Image, ImageOps

from ..core import UserError


def open_picture(path: Path | str) -> Image.Image:
    try:
        with Image.open(path) as image:
            return ImageOps.exif_transpose(image).convert("RGB")
    except OSError as error:
        reason = error.strerror or "it is not a picture"
        raise UserError(f"{path} cannot be read ({reason}); replace it, and import the corpus again.") from None


def backdrop(image: Image.Image, left: float, top: float, width: float, height: float) -> dict[str, Any]:
    """An entry of a plotly layout's `images`, stretched over this part of the axes."""
    file = io.BytesIO()
    image.save(file, "JPEG")
    source = f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"
    place = {"xref": "x", "yref": "y", "x": left, "y": top, "sizex": width, "sizey": height}
    return {"source": source, "sizing": "stretch", "layer": "below", **place}
