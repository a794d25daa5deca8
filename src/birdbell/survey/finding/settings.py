"""How birds are searched for. No model library is needed to read or change these."""

from typing import Annotated, Literal

from msgspec import Meta

from birdbell.validated import Validated

# The detection confidence from which a box counts as a bird, unless the user chooses another.
BIRD_THRESHOLD = 0.3
LARGEST_TILE_PX = 8192

Name = Annotated[str, Meta(min_length=1)]


class FindingSettings(Validated, frozen=True):
    detector: Name = "detr-resnet-50"  # a name from `birdbell models`, or an Ultralytics model's file
    classifier: Name = "efficientnetv2-s"  # a name from `birdbell models`, or a folder from `birdbell train`
    models_folder: Name | None = None  # the user's cache, if not given
    search: Literal["guided", "tiles"] = "guided"  # guided by each camera's other photos, where they can be
    input_px: Annotated[int, Meta(ge=160, le=2048)] = 640  # the longer side of what the detector is shown
    slice_size: Annotated[int, Meta(ge=160, le=LARGEST_TILE_PX)] | Literal["off"] = (
        1280  # a tile's side, in pixels
    )
    overlap: Annotated[float, Meta(ge=0, le=0.5)] = 0.2
    both_passes: bool = False  # search the tiles even when the direct pass has found a bird
    second_look: bool = True  # look closer at a faint bird, and at what the detector took for another animal
    bird_labels: Annotated[tuple[Name, ...], Meta(min_length=1)] = ("bird", "hummingbird")  # the detector's
    min_confidence: Annotated[float, Meta(gt=0, le=BIRD_THRESHOLD)] = 0.05  # fainter boxes are not recorded
