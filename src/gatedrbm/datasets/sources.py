"""Where each data set is published, and the checksums that it must have."""

from dataclasses import dataclass

GITHUB = "https://raw.githubusercontent.com"


@dataclass(frozen=True)
class Source:
    """One file. `path` is its place in the cache and in a mirror; `urls` maps each to a SHA-256."""

    path: str
    urls: dict[str, str]


def _mirrored(path: str, sha256: str, *folders: str) -> Source:
    name = path.rpartition("/")[2]
    return Source(path, {f"{folder}/{name}": sha256 for folder in folders})


def _mnist(name: str, sha256: str) -> Source:
    return _mirrored(
        f"mnist/{name}-ubyte.gz",
        sha256,
        "https://ossci-datasets.s3.amazonaws.com/mnist",
        "https://storage.googleapis.com/cvdf-datasets/mnist",
        f"{GITHUB}/fgnt/mnist/master",
    )


def _usps(split: str, sha256: str) -> Source:
    return _mirrored(
        f"usps/zip.{split}.gz",
        sha256,
        "https://hastie.su.domains/ElemStatLearn/datasets",
        f"{GITHUB}/dgkim5360/the-elements-of-statistical-learning-notebooks"
        "/004d7fc15711986d76dcccbed203ad1a74c06c62/data/zipcode",
    )


def _clip(folder: str, name: str, sha256: str) -> list[Source]:
    examples = "lessthanoptimal/BoofCV-Data/cc6d8adf795be2e0c6cc12b42b9ed0c92cab0fcf/example"
    return [_mirrored(f"video/{name}.mp4", sha256, f"{GITHUB}/{examples}/{folder}")]


# The same pixels, saved twice: by Sam Roweis, and again with compression.
_OLIVETTI = {
    "https://ndownloader.figshare.com/files/5976027": (
        "b612fb967f2dc77c9c62d3e1266e0c73d5fca46a4b8906c18e454d41af987794"
    ),
    f"{GITHUB}/sjgershm/DBM/f2c3daacb880342847ed24283fb5a753c006b5d6/olivettifaces.mat": (
        "b1988d02c72fe5b8ee82b5ef3bb7982eafc74f1e1ff0ae0ade35061ad0af534d"
    ),
}

# An empty list marks a stand-in that is made from the data which scikit-learn ships.
# fmt: off
IMAGE_SETS: dict[str, list[Source]] = {
    "mnist": [
        _mnist("train-images-idx3", "440fcabf73cc546fa21475e81ea370265605f56be210a4024d2ca8f203523609"),
        _mnist("train-labels-idx1", "3552534a0a558bbed6aed32b30c495cca23d567ec52cac8be1a0730e8010255c"),
        _mnist("t10k-images-idx3", "8d422c7b0a1c1c79245a5bcf07fe86e33eeafee792b84584aec276f5a2dbc4e6"),
        _mnist("t10k-labels-idx1", "f7ae60f92e00ec6debd23a6088c31dbd2371eca3ffa0defaefb259924204aec6"),
    ],
    "usps": [
        _usps("train", "66ebf231ab51f2cf6ac1a892d0f98ccffee1079d7a5db638c1f11f366046ca16"),
        _usps("test", "8dacc3c6e136af6c3488de9e5113a7daf140c8c2f1f0b61c54ee02f03f1a962f"),
    ],
    "olivetti": [Source("olivetti/olivettifaces.mat", _OLIVETTI)],
    "sklearn_digits": [],
    "photo_patches": [],
}
CLIPS: dict[str, list[Source]] = {
    "parking_lot": _clip("background", "parking_lot_scan", "1177ad5f3ce9894644f42b5aedf39c9a34682ace8b742fa54e7d11683ad021d2"),
    "river": _clip("background", "river_overview_long_sweep", "492ad0f48dd8ee3e1c6f0382ec1326c471c4bd307d86c79c945d6f8f236d59f3"),
    "highway": _clip("background", "highway_bridge_jitter", "9422135d86054d29d6124a74094369885428ce31ceef7b7487b2d5a4508a0def"),
    "dashcam": _clip("tracking", "dashcam01", "46eb761774a3d5a5e41287f564835adc3bdc84e08e7c0d430a4f1c9df5bcbff1"),
    "photo_pan": [],
}
# fmt: on
SOURCES = IMAGE_SETS | CLIPS
