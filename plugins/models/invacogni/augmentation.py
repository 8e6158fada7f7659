"""The paper's alterations of speech and of pictures."""

import math
from typing import TYPE_CHECKING

import numpy as np

from ....core import Augmenter

if TYPE_CHECKING:
    from PIL.Image import Image


class GainShiftNoise(Augmenter):
    """InvaCogni's: by chance a gain within 3 dB, a circular shift within a tenth, and noise 12 to 24 dB down."""

    name = "gain-shift-noise"

    def augment(self, samples: np.ndarray, random: np.random.Generator) -> np.ndarray:
        if random.random() < 0.9:
            samples = samples * 10 ** (random.uniform(-3, 3) / 20)
        if random.random() < 0.5:
            samples = np.roll(samples, int(random.uniform(-0.1, 0.1) * len(samples)))
        if random.random() < 0.5:
            loudness = np.sqrt(np.mean(samples**2))
            samples = samples + random.normal(0, loudness / 10 ** (random.uniform(12, 24) / 20), len(samples))
        return (samples / np.abs(samples).max(initial=1)).astype(np.float32)


def alter_picture(picture: "Image", random: np.random.Generator) -> "Image":
    from PIL import Image, ImageEnhance, ImageFilter

    angle, scale = math.radians(random.uniform(-15, 15)), random.uniform(0.9, 1.1)
    turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]]) / scale
    size = np.array(picture.size)
    offset = size / 2 - turn @ (size / 2 + size * random.uniform(-0.06, 0.06, 2))
    matrix = np.column_stack([turn, offset]).ravel().tolist()
    picture = picture.transform(picture.size, Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR)
    for enhancer, most in ((ImageEnhance.Brightness, 0.35), (ImageEnhance.Contrast, 0.35), (ImageEnhance.Color, 0.4)):
        picture = enhancer(picture).enhance(1 + random.uniform(-most, most))
    (hue, *rest), shift = picture.convert("HSV").split(), round(256 * random.uniform(-0.05, 0.05))
    picture = Image.merge("HSV", [hue.point([(level + shift) % 256 for level in range(256)]), *rest]).convert("RGB")
    return picture.filter(ImageFilter.GaussianBlur(random.uniform(0.1, 1))) if random.random() < 0.2 else picture
