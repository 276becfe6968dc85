"""Files as people have them give the same result as clean ones, or a message with the cause."""

import tracemalloc

import av
import numpy as np
import pytest
from PIL import Image

from gatedrbm import FactoredGatedRBM, load, streams
from gatedrbm.cli.main import main
from gatedrbm.datasets import video
from gatedrbm.datasets.own import read_pairs
from gatedrbm.datasets.stand_ins import photo_pan, sklearn_digits
from gatedrbm.datasets.video import read_clip

CLIP = photo_pan()["data"][0, :24, :48, :64]


def write_video(path, frames, codec="libx264", pixels="yuv420p", **options):
    with av.open(path, "w", options=options) as container:
        stream = container.add_stream(codec, rate=25)
        stream.cctx.height, stream.cctx.width, stream.cctx.pix_fmt = *frames[0].shape, pixels
        stream.cctx.bit_rate = 4_000_000
        for frame in frames:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.array(frame), "gray")))
        container.mux(stream.encode())
    return path


def write_frames(folder, frames, suffix=".png", convert=Image.fromarray, **options):
    folder.mkdir(parents=True)
    for number, frame in enumerate(frames):
        convert(frame).save(folder / f"frame{number}{suffix}", **options)
    return folder


def turned_exif():
    exif = Image.Exif()
    exif[0x0112] = 6
    return exif


@pytest.mark.parametrize(
    ("suffix", "convert", "options"),
    [
        (".png", Image.fromarray, {}),
        (".PNG", lambda f: Image.fromarray(f).convert("RGB"), {}),
        (".png", lambda f: Image.fromarray(f).convert("RGBA"), {}),
        (".png", lambda f: Image.fromarray(f).convert("P"), {}),
        (".png", lambda f: Image.fromarray(f.astype(np.uint16) * 257), {}),
        (".tif", lambda f: Image.fromarray(f.astype(np.uint16) * 257), {}),
        (".tiff", lambda f: Image.fromarray(np.rot90(f)), {"exif": turned_exif()}),
        (".JPG", lambda f: Image.fromarray(np.rot90(f)), {"exif": turned_exif(), "quality": 100}),
    ],
)
def test_frames(tmp_path, suffix, convert, options):
    folder = write_frames(tmp_path / "my café frames", CLIP, suffix, convert, **options)
    for stray in ".DS_Store", "Thumbs.db", f"._frame1{suffix}":
        (folder / stray).write_bytes(b"\0")
    np.testing.assert_allclose(read_clip(folder, 160)[0], CLIP, atol=2 * (suffix == ".JPG"))


@pytest.mark.parametrize(
    ("name", "codec", "pixels"),
    [
        ("a.mp4", "libx264", "yuv420p"),
        ("é 1: b.MOV", "libx264", "yuv420p"),
        ("a.avi", "mpeg4", "yuv420p"),
        ("a.webm", "libvpx", "yuv420p"),
        ("a.gif", "gif", "gray"),
    ],
)
def test_video(tmp_path, name, codec, pixels):
    path = write_video(tmp_path / name, CLIP, codec, pixels)
    assert abs(read_clip(path, 160)[0].astype(int) - CLIP).mean() < 3
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(ValueError, match="truncated"):
        read_clip(path, 160)


def test_a_long_video_is_thinned_in_bounded_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(video, "MOST_PIXELS", 200_000)
    frames = [np.full((48, 64), i // 12, np.uint8) for i in range(2400)]
    path = write_video(tmp_path / "long.avi", frames, "ffv1", "gray")
    tracemalloc.start()
    clip = read_clip(path, 160)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000
    assert np.ptp(clip, axis=(1, 2, 3)).max() == 0  # a snippet's frames are consecutive
    assert (clip.min(), len(set(np.diff(clip[:, 0, 0, 0])))) == (0, 1)
    assert clip.max() >= 128


@pytest.mark.parametrize(
    "saved",
    [
        lambda a: a.astype(bool),
        lambda a: (255 * a).astype(np.uint8),
        lambda a: np.asfortranarray(a, float),
        lambda a: a.reshape(len(a), -1),
    ],
)
def test_arrays(tmp_path, saved):
    x, y = streams.random_dots("shift", (6, 6), random_state=0).sample(37)
    np.savez(tmp_path / "pairs.npz", X=saved(x), y=saved(y))
    np.testing.assert_array_equal(read_pairs(tmp_path / "pairs.npz"), [x, y])


def pairs_file(x, y):
    return lambda path: np.savez(path / "a.npz", x=x, y=y) or path / "a.npz"


ONES = np.ones((20, 6, 6))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (pairs_file(ONES * np.nan, ONES), "NaN"),
        (pairs_file(ONES * 255, ONES), "ranges from"),
        (pairs_file(ONES, ONES[1:]), "equally many"),
        (pairs_file(ONES, ONES[:, 1:]), "does not match"),
        (pairs_file(ONES.astype(object), ONES), "plain arrays"),
        (lambda path: write_frames(path / "a", CLIP[:1]), "fewer than two frames"),
        (lambda path: write_frames(path / "a", CLIP[:, :9, :9]), "too small"),
        (lambda path: write_frames(path / "a", [CLIP[0], CLIP[0, 1:]]), "one size"),
        (lambda path: write_frames(path / "a", []), "no images"),
        (lambda path: (path / "a.mp4").touch() or path / "a.mp4", "is empty"),
        (lambda path: path / "absent.mp4", "no file"),
    ],
)
def test_bad_data_is_refused_before_training(tmp_path, capsys, make, message):
    source, before = make(tmp_path), set(tmp_path.iterdir())
    arguments = "train", source, "--output", tmp_path / "model", "--out", tmp_path / "results"
    assert main(list(map(str, arguments))) == 2
    error = capsys.readouterr().err
    assert message in error
    assert str(source) in error
    assert set(tmp_path.iterdir()) == before


def test_training_on_pairs_then_an_analogy(project):
    x, y = streams.random_dots("shift", (6, 7), max_shift=1, density=0.2, random_state=0).sample(
        5003
    )
    np.savez(project.root / "pairs.npz", x=x, y=y)
    command = "train", "pairs.npz", "--output", "my model.safetensors", "--steps", 1500
    assert "it has learned" in project.run(*command)
    assert (project.root / "my model_filters.png").exists()
    assert project.runs(stage="train")[0].data.metrics["held_out_error.model"] < 1
    kept = (project.root / "my model.safetensors").read_bytes()
    assert "already exists" in project.run(*command, status=2)
    assert (project.root / "my model.safetensors").read_bytes() == kept

    images = (255 * np.stack([x[0], np.roll(x[0], 1, axis=1), x[1]])).astype(np.uint8)
    frames = sorted(write_frames(project.root / "images", images).iterdir())
    project.run("analogy", "my model.safetensors", *frames, "--output", "analogy.png")
    picture = np.asarray(Image.open(project.root / "analogy.png"))
    zoom = len(picture) // 13
    np.testing.assert_array_equal(
        picture[7 * zoom :: zoom, 8 * zoom :: zoom] > 127, np.roll(x[1], 1, 1)
    )


def test_unrelated_pairs_teach_nothing(project, rng):
    np.savez(
        project.root / "pairs.npz", x=rng.random((3000, 36)) < 0.2, y=rng.random((3000, 36)) < 0.2
    )
    assert "Nothing was learned" in project.run(
        "train", "pairs.npz", "--output", "m", "--steps", 1500
    )


def test_own_data_joins_the_pipeline_through_settings(project):
    write_video(project.root / "walk.mp4", CLIP)
    digits = sklearn_digits()
    for label in range(3):
        chosen = digits["train"][digits["train_labels"] == label][:30]
        write_frames(project.root / f"signs/{label}", (255 * chosen).astype(np.uint8))
    (project.root / "flip.py").write_text("def flip(images, rng):\n    return images[:, ::-1]\n")
    (project.root / "mine.yaml").write_text(
        """
        datasets: { walk: { kind: video, path: walk.mp4 }, signs: { kind: labelled, path: signs } }
        streams:
          walk: { pattern: video, clips: [walk], shape: [12, 12], downscale: 1 }
          flip: { family: "flip.py:flip", shape: [6, 6] }
        models:
          walk: { stream: walk, n_steps: 100 }
          flip: { stream: flip, n_steps: 600, n_mappings: 4 }
        experiments:
          signs_search: { kind: search, dataset: signs }
          signs: { kind: metric, search: signs_search, model: walk }
        figures: { mine: { kind: filters, models: [walk, flip] } }
        """
    )
    project.reproduce("own", "--config", "mine.yaml")
    assert "error,model" in (project.folder / "metrics/signs.csv").read_text()
    assert 'id="mine"' in (project.folder / "report.html").read_text()
    assert len(project.runs(stage="train")) == 2
    model = load(project.folder / "models/flip/seed0/model.safetensors")
    x, _ = streams.random_dots("shift", (6, 6), random_state=5).sample(100)
    assert isinstance(model, FactoredGatedRBM)
    assert model.unexplained(x, x[:, ::-1]) < 0.1
    (project.root / "flip.py").write_text("def flip(images, rng):\n    return images\n")
    said = project.reproduce("own", "--config", "mine.yaml", "--dry-run")
    assert ("train/flip" in said, "train/walk" in said) == (True, False)
