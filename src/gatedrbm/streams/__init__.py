"""Seeded, endless streams of image pairs."""

# Checking settings needs the names of the families, but neither NumPy nor Numba.
__lazy_modules__ = [
    "gatedrbm.streams.stream",
    "gatedrbm.streams.synthetic",
    "gatedrbm.streams.video",
]

from gatedrbm.streams.families import FAMILIES
from gatedrbm.streams.stream import Stream
from gatedrbm.streams.synthetic import random_blobs, random_dots
from gatedrbm.streams.video import video_patches

__all__ = ["FAMILIES", "Stream", "random_blobs", "random_dots", "video_patches"]
