"""Warps against SciPy, and what every stream promises."""

import numpy as np
import pytest
from scipy import ndimage

from gatedrbm import streams
from gatedrbm.linear.heat import laplacian
from gatedrbm.streams import warps
from gatedrbm.streams.video import prepared


@pytest.mark.parametrize("shape", [(13, 13), (8, 11)])
def test_warps_against_scipy(rng, shape):
    images, amounts = rng.random((5, *shape), np.float32), rng.uniform(-1, 1, 5)
    centre, options = (np.array(shape) - 1) / 2, {"order": 1, "mode": "grid-constant"}
    found = [
        warps.rotate(images, 180 * amounts),
        warps.translate(images, 3 * amounts, -2 * amounts),
        warps.translate(images, 3 * amounts, -2 * amounts, wrap=True),
        warps.zoom(images, 2**amounts),
        warps.blur(images, 1.3),
    ]
    for i, (image, amount) in enumerate(zip(images, amounts, strict=True)):
        truths = [
            ndimage.rotate(image, 180 * amount, reshape=False, **options),
            ndimage.shift(image, (3 * amount, -2 * amount), **options),
            ndimage.shift(image, (3 * amount, -2 * amount), order=1, mode="grid-wrap"),
            ndimage.affine_transform(
                image, np.eye(2) / 2**amount, centre - centre / 2**amount, **options
            ),
            ndimage.gaussian_filter(image, 1.3, mode="constant", truncate=6),
        ]
        for ours, truth in zip(found, truths, strict=True):
            np.testing.assert_allclose(ours[i], truth, atol=1e-4)


@pytest.mark.parametrize("make", [streams.random_dots, streams.random_blobs])
@pytest.mark.parametrize("family", streams.FAMILIES)
def test_every_family(make, family):
    stream, twin = (make(family, (9, 12), density=0.2, random_state=3) for _ in range(2))
    x, y = stream.sample(300)
    assert x.shape == y.shape == (300, 9, 12)
    assert x.dtype == y.dtype == np.float32
    assert x.mean() == pytest.approx(0.2, abs=0.02)
    assert -1e-5 <= y.min() < y.max() <= 1 + 1e-5
    assert not np.array_equal(x, y)
    assert not np.array_equal(x, stream.sample(300)[0])
    # Batch n depends on the seed and n alone.
    assert np.array_equal(stream.batch(7, 5), twin.batch(7, 5))
    assert not np.array_equal(stream.batch(7, 5), stream.batch(8, 5))


def shifts_between(x, y, reach):
    steps = range(-reach, reach + 1)
    return [(i, j) for i in steps for j in steps if np.array_equal(np.roll(x, (i, j), (0, 1)), y)]


def test_shifts_cover_their_range():
    x, y = streams.random_dots("shift", max_shift=2, density=0.4, random_state=0).sample(400)
    found = [shifts_between(a, b, 4) for a, b in zip(x, y, strict=True)]
    assert {shift for (shift,) in found} == {(i, j) for i in range(-2, 3) for j in range(-2, 3)}


def test_a_split_screen_moves_its_halves_apart():
    x, y = streams.random_dots("split", (12, 12), density=0.4, random_state=0).sample(50)
    halves = [
        [shifts_between(a[h], b[h], 2) for h in (np.s_[:6], np.s_[6:])]
        for a, b in zip(x, y, strict=True)
    ]
    assert all(top and bottom for top, bottom in halves)
    assert np.mean([top != bottom for top, bottom in halves]) > 0.8


def test_diffusion_solves_the_implicit_heat_equation():
    x, y = streams.random_dots("diffusion", (5, 7), max_time=2, n_times=1, random_state=0).sample(9)
    curvature = np.stack([-ndimage.laplace(image, mode="constant") for image in y])
    np.testing.assert_allclose(y + 2 * curvature, x, atol=1e-5)
    np.testing.assert_allclose(laplacian((5, 7)) @ y[0].ravel(), curvature[0].ravel(), atol=1e-5)


def test_a_family_of_ones_own():
    def mirror(images, rng):
        images[...] = images[:, :, ::-1].copy()
        return images

    x, y = streams.random_dots(mirror, random_state=0).sample(5)
    assert np.array_equal(y, x[:, :, ::-1])
    with pytest.raises(ValueError, match="finite images"):
        streams.random_dots(lambda images, rng: images[0]).sample(5)


def test_video_patches_come_from_one_place_in_nearby_frames():
    frames, rows, columns = np.indices((6, 20, 30))
    clip = (1000 * frames + 30 * rows + columns).astype(np.float32)
    x, y = streams.video_patches([clip], (8, 8), max_gap=2, random_state=0).sample(500)
    assert {*np.unique(y - x)} == {-2000, -1000, 1000, 2000}
    assert (np.ptp(y - x, axis=(1, 2)) == 0).all()
    assert len({(a[1, 0] - a[0, 0], a[0, 1] - a[0, 0]) for a in x}) == 8


def test_blank_video_does_not_turn_into_noise():
    assert not prepared(np.full((3, 40, 40), 200, np.uint8), 0.6, 5, 0, binarise=True).any()
