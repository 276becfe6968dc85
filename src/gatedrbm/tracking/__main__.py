"""`python -m gatedrbm.tracking FOLDER`: mirror a named run until standard input closes."""

import select
import sys
import traceback
from pathlib import Path

from filelock import FileLock

from gatedrbm.pipeline.records import statuses
from gatedrbm.tracking.follower import LOCK, is_mirrored, note_mirrored
from gatedrbm.tracking.mirror import Mirror

EVERY, AFTER_FAILURE = 2, 30  # seconds


def follow(folder: Path) -> int:
    mirror, pause = None, 0
    while True:
        is_last = bool(select.select([sys.stdin], [], [], pause)[0])
        try:
            records = statuses(folder)
            if mirror is None or not is_mirrored(folder, records):
                mirror = mirror or Mirror(folder)
                note_mirrored(folder, records, mirror.update(records))
            pause = EVERY
        except Exception:  # whatever the store does, the next round starts afresh
            traceback.print_exc()
            mirror, pause = None, AFTER_FAILURE
        if is_last:
            return int(mirror is None)


with FileLock(Path(sys.argv[1], LOCK)):
    sys.exit(follow(Path(sys.argv[1])))
