"""The program that runs a classifier's graphs. For each picture in, a line of their logits goes out."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path


def serve(side_px: int, graphs: list[str]) -> None:
    with os.fdopen(os.dup(1), "w", buffering=1) as replies:
        os.dup2(2, 1)  # what OpenCV prints must not pass for a reply
        _give_way()
        import cv2
        import numpy as np

        try:
            nets = [cv2.dnn.readNetFromONNX(graph) for graph in graphs]
            while picture := sys.stdin.buffer.read(3 * side_px**2):
                pixels = np.frombuffer(picture, np.uint8).reshape(side_px, side_px, 3)
                for net in nets:
                    net.setInput(cv2.dnn.blobFromImage(pixels))
                print(json.dumps([net.forward()[0].tolist() for net in nets]), file=replies)
        except cv2.error as error:
            print(json.dumps(" ".join(str(error).split())[-300:]), file=replies)


def _give_way() -> None:
    """When the processor or the memory runs short, an alert comes before its name."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.nice(5)
            Path("/proc/self/oom_score_adj").write_text("1000")


if __name__ == "__main__":
    serve(int(sys.argv[1]), sys.argv[2:])
