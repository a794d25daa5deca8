"""A photo and its birds, as the tables hold them."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal

import msgspec

from birdbell.photos.boxes import Box

Status = Literal["bird", "blank", "failed"]
RECURRING = "recurring_box"  # the flag of a photo with a bird in a recurring group


class Bird(msgspec.Struct, frozen=True, gc=False):
    box: Box | None  # the first three are None for a bird that only a reviewer saw
    confidence: float | None
    hummingbird: float | None
    is_hummingbird: bool
    kind: str = ""  # the live service's name for the visitor, such as Goldfinch or Squirrel
    recurring_group: int | None = None  # shared by the boxes of what may be one ornament


class Photo(msgspec.Struct, frozen=True, gc=False):
    file: str
    folder: str  # the camera's folder
    camera: str  # its name, which is the folder's unless deployments.csv gives another
    clock_time: datetime | None = None  # by the camera's own clock
    clock_offset_s: int = 0
    time_source: str = ""
    temperature_c: float | None = None
    error: str | None = None
    birds: tuple[Bird, ...] = ()
    faint: tuple[Bird, ...] = ()  # boxes below the threshold
    site: str = ""
    strip_name: str = ""
    flags: tuple[str, ...] = ()
    copy_of: str = ""  # the file with the same bytes, which is counted in its place
    is_duplicate: bool = False
    is_suspected_duplicate: bool = False
    visit: int | None = None  # a number for each of the live service's visits, which is then one event
    photo_id: str = ""  # from its bytes, since cards reuse their file names

    @property
    def taken_at(self) -> datetime | None:
        if self.clock_offset_s and self.clock_time:
            return self.clock_time + timedelta(0, self.clock_offset_s)
        return self.clock_time

    @property
    def status(self) -> Status:
        return "failed" if self.error is not None else "bird" if self.birds else "blank"

    @property
    def counts(self) -> tuple[int, int]:
        """Hummingbirds, then other birds."""
        hummingbirds = sum([bird.is_hummingbird for bird in self.birds]) if self.birds else 0
        return hummingbirds, len(self.birds) - hummingbirds

    def with_birds(self, birds: Sequence[Bird]) -> "Photo":
        flags = [flag for flag in self.flags if flag != RECURRING]
        flags += [RECURRING] * any(bird.recurring_group for bird in birds)
        return msgspec.structs.replace(self, birds=tuple(birds), flags=tuple(flags))


class Event(msgspec.Struct, frozen=True):
    """A bird photo, and those that followed it within the window or in the same visit."""

    photos: list[Photo]

    @property
    def first(self) -> Photo:
        return self.photos[0]

    @property
    def most(self) -> tuple[int, int]:
        """The most hummingbirds, and the most other birds, in any one photo."""
        hummingbirds, others = zip(*(photo.counts for photo in self.photos), strict=True)
        return max(hummingbirds), max(others)


def photo_id(digest: str) -> str:
    """From the digest of a photo's bytes. The letter keeps spreadsheets from taking it for a number."""
    return digest and f"p{digest[-14:]}"
