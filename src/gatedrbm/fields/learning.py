"""Learning to see motion: filters without labels, then a linear read-out of their matches."""

import numpy as np
from scipy import ndimage

from gatedrbm.backend.random import Random
from gatedrbm.models.convolutional import Convolutional
from gatedrbm.models.factored import FactoredGatedRBM

PATCH, STRIDE = (12, 12), 4
TEXTURE = 36  # pixels a side
# The velocities that are scored: (17, 17, 2), as (right, down).
SPACING, REACH = 0.5, 4.0
VELOCITIES = np.stack(np.meshgrid(*[np.arange(-REACH, REACH + SPACING, SPACING)] * 2), axis=-1)
PEAK_SD = 0.6  # pixels; the width of the bump that the read-out is taught to give
RIDGE = 0.1

FINE, COARSE, SURROUND = 0.5, 1.2, 3.0  # blurs, in pixels
FAINTEST = 1 / 255  # contrast below which a region is blank


def whitened(frames: np.ndarray) -> np.ndarray:
    """Band-passed and divided by the local contrast, so that all textures look alike. 0 to 1."""

    def blur(images: np.ndarray, sd: float) -> np.ndarray:
        return ndimage.gaussian_filter(images, sd, axes=(-2, -1), truncate=3)

    band = blur(frames, FINE) - blur(frames, COARSE)
    return 0.5 + 0.5 * np.tanh(band / np.sqrt(blur(band**2, SURROUND) + FAINTEST**2 / 4))


def moving_textures(n: int, random: Random) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Whitened frames before and after an exact shift, and the shifts."""
    down, right = np.fft.fftfreq(TEXTURE)[:, None], np.fft.rfftfreq(TEXTURE)
    # From white noise to the spectrum of a soft photograph.
    falloff = (np.hypot(down, right) + 0.05) ** -random.uniform(0, 2, (n, 1, 1))
    spectra = np.fft.rfft2(random.normal(0, 1, (n, TEXTURE, TEXTURE))) * falloff
    shifts = random.uniform(-REACH, REACH, (n, 2))
    turn = np.exp(
        -2j * np.pi * (shifts[:, 0, None, None] * right + shifts[:, 1, None, None] * down)
    )
    x, y = (whitened(np.fft.irfft2(s).astype(np.float32)) for s in (spectra, spectra * turn))
    return x, y, shifts


def train(seed: int = 0, n_steps: int = 8000, verbose: bool | None = None) -> FactoredGatedRBM:
    """The filters, which see pairs of patches and never a velocity."""
    x, y, _ = moving_textures(6000, Random(np, seed, "textures"))
    across, down = TEXTURE // PATCH[1], TEXTURE // PATCH[0]
    x, y = (
        a.reshape(-1, down, PATCH[0], across, PATCH[1]).swapaxes(2, 3).reshape(-1, *PATCH)
        for a in (x, y)
    )
    model = FactoredGatedRBM(
        n_factors=300, n_steps=n_steps, weight_decay=0.001, random_state=seed, verbose=verbose
    )
    return model.fit(x, y)


def read_out(model: FactoredGatedRBM) -> np.ndarray:
    """(factors, velocities): a linear map from matches to a bump at the true velocity.

    Being linear, it gives two bumps for two overlaid motions without ever having seen any.
    """
    x, y, shifts = moving_textures(4000, Random(np, "read-out"))
    sliding = Convolutional(model, STRIDE)
    # Windows away from the edges, averaged much as `estimation` averages neighbours.
    middles = [
        sliding.matches(*pair)[2:-2, 2:-2].mean(axis=(0, 1)) for pair in zip(x, y, strict=True)
    ]
    matches = np.array(middles, np.float64)
    gaps = ((VELOCITIES.reshape(-1, 2) - shifts[:, None]) ** 2).sum(axis=2)
    gram = matches.T @ matches
    ridge = RIDGE * gram.trace() / len(gram) * np.eye(len(gram))
    return np.linalg.solve(gram + ridge, matches.T @ np.exp(-gaps / (2 * PEAK_SD**2))).astype(
        np.float32
    )
