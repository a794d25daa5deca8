"""Real ONNX graphs that know an animal by its colour, written without the onnx library."""

import numpy as np

from birdbell.models.catalogue import EFFICIENTNET
from birdbell.models.installed import GRAPH, Manifest, mark_installed
from birdbell.naming.choosing import YES, classifier_of

YELLOW, RED, BLUE, ORANGE = (250, 215, 40), (215, 40, 35), (150, 200, 255), (250, 140, 30)
HUMMINGBIRD, GOLDFINCH, SQUIRREL, STONE_WALL = 94, 11, 335, 825
SEEN_AS = {RED: HUMMINGBIRD, BLUE: GOLDFINCH, YELLOW: SQUIRREL}


def general_model(models, seen_as=SEEN_AS):
    """In the place of the default classifier, in a folder of models."""
    return _write(models / EFFICIENTNET.name, seen_as, 1000, STONE_WALL)


def trained_model(folder, labels):
    """`labels` is by colour. What has none of them is of the last class."""
    names = tuple(labels.values())
    seen_as = {colour: index for index, colour in enumerate(labels) if colour}
    return _write(folder, seen_as, len(names), len(names) - 1, names)


def classifier(models, seen_as=SEEN_AS, labels=None):
    choice = str(trained_model(models / "mine", labels).folder) if labels else YES
    return classifier_of(general_model(models, seen_as), choice)


def _write(folder, seen_as, classes, otherwise, labels=()):
    """A class's logit grows with the share of pixels that are within a few dozen levels of its colour."""
    colours = np.float32(list(seen_as))
    weights, bias = np.zeros((classes, len(colours)), np.float32), np.zeros(classes, np.float32)
    weights[list(seen_as.values()), range(len(colours))], bias[otherwise] = 8, 12
    tensors = {
        "spread": np.tile(np.eye(3, dtype=np.float32), (len(colours), 1))[..., None, None],
        "colours": -colours.ravel(),
        "gather": -np.repeat(np.eye(len(colours), dtype=np.float32), 3, axis=1)[..., None, None],
        "reach": np.full(len(colours), 60, np.float32),
        "weights": np.ascontiguousarray(weights.T),
        "bias": bias,
    }
    steps = [("Conv", "spread", "colours"), ("Abs",), ("Conv", "gather", "reach"), ("Relu",)]
    steps += [("GlobalAveragePool",), ("Flatten",), ("Gemm", "weights", "bias")]
    graph = b""
    for number, (operator, *inputs) in enumerate(steps):
        named = b"".join(_field(1, name) for name in (f"x{number}", *inputs))
        graph += _field(1, named + _field(2, f"x{number + 1}") + _field(4, operator))
    for name, values in tensors.items():
        shape = b"".join(_field(1, side) for side in values.shape)
        graph += _field(5, shape + _field(2, 1) + _field(8, name) + _field(9, values.tobytes()))
    graph += _field(11, _port("x0", 1, 3, 224, 224)) + _field(12, _port(f"x{len(steps)}", 1, classes))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / GRAPH).write_bytes(_field(1, 8) + _field(7, graph) + _field(8, _field(2, 17)))
    return mark_installed(folder, Manifest(kind="classifier", source="colours", revision="1", labels=labels))


def _port(name, *sides):
    shape = b"".join(_field(1, _field(1, side)) for side in sides)
    return _field(1, name) + _field(2, _field(1, _field(1, 1) + _field(2, shape)))


def _field(number, value):
    """One field of a protocol buffer."""
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
