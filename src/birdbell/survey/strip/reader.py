"""Read a photo's status strips: by a full search, or by what was learnt from its camera's other photos."""

from collections.abc import Iterable
from functools import partial

from birdbell.errors import BadPhotoError
from birdbell.photos.views import Views
from birdbell.survey.strip.edges import frame_of
from birdbell.survey.strip.layout import Layout, laid_out_alike
from birdbell.survey.strip.reading import Reading
from birdbell.survey.strip.recogniser import Recogniser
from birdbell.survey.strip.search import Found, at_first_size, search
from birdbell.survey.strip.transcript import Spell, spell_by_model

BARE_SAMPLES = 3  # show that a camera has no strip. With one, each further sample may show a new character


class CameraReader:
    """A reading depends on the samples and the photo alone. One reader can serve several threads."""

    def __init__(self, layouts: list[Layout], spell: Spell, margin_px: int | None) -> None:
        self._layouts, self._spell, self._margin_px = layouts, spell, margin_px

    def read(self, photo: Views) -> Reading:
        """A photo that fits no layout is searched in full."""
        found = self._by_layout(photo) or search(photo, self._spell, self._margin_px)
        return next((each.settled(found) for each in self._layouts if each.is_near(found)), found.reading)

    def _by_layout(self, photo: Views) -> Found | None:
        for layout in self._layouts:
            if found := layout.read(frame_of(photo, layout.example.frame.side_px, self._margin_px)):
                return found
        return None


class StripReader:
    """One reader can serve several threads."""

    def __init__(self, margin_px: int | None = None) -> None:
        """`margin_px` is the strip's height in the photo's own pixels, when it should not be measured."""
        self._margin_px = margin_px
        self._recognise = Recogniser()
        self._spell = partial(spell_by_model, recognise=self._recognise)

    def read(self, data: bytes) -> Reading:
        """Search both edges of the upright photo.

        Raises:
            BadPhotoError: The data is not a whole JPEG or PNG within the limits.
        """
        return search(Views(data), self._spell, self._margin_px).reading

    def learn(self, samples: Iterable[Views]) -> CameraReader:
        """Learn from a few photos of one camera, best taken far apart. A damaged one is passed over."""
        found: list[Found] = []
        reduced: list[Found] = []
        for sample in samples:
            try:
                found.append(search(sample, self._spell, self._margin_px))
            except BadPhotoError:
                continue
            if small := at_first_size(sample, found[-1], self._spell, self._margin_px):
                reduced.append(small)
            if len(found) == BARE_SAMPLES and not any(any(each.depths) for each in found):
                break
        # Beside a strip that shows in some photos, a bare edge may only be print lost in the picture.
        found = [each for each in found if any(each.depths)] or found
        layouts = [Layout(group, self._recognise) for group in _grouped(reduced + found)]
        return CameraReader(layouts, self._spell, self._margin_px)


def _grouped(samples: list[Found]) -> list[list[Found]]:
    """By layout: the cheapest to decode first, then the commonest."""
    groups: list[list[Found]] = []
    for sample in samples:
        if group := next((group for group in groups if laid_out_alike(group[0], sample)), None):
            group.append(sample)
        else:
            groups.append([sample])
    return sorted(groups, key=lambda group: (group[0].frame.side_px, -len(group)))
