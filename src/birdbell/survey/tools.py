"""A survey's models, which take seconds to load and so wait until a photo needs them."""

from functools import cached_property

from birdbell.survey.examining import Finder, Reader
from birdbell.survey.settings import SurveySettings

WEIGHTS = ("detector", "classifier")  # of a finder's description: what must not change during a survey


class Tools:
    def __init__(
        self, settings: SurveySettings, finder: Finder | None = None, reader: Reader | None = None
    ) -> None:
        self.settings, self._finder, self._reader = settings, finder, reader
        self.are_given = bool(finder or reader)

    def unloaded(self) -> "Tools":
        """Fit to be sent to another computer."""
        return Tools(self.settings, self._finder, self._reader)

    @cached_property
    def finder(self) -> Finder:
        if self._finder:
            return self._finder
        from birdbell.survey.finding.finder import BirdFinder

        return BirdFinder(self.settings.finding)

    @cached_property
    def reader(self) -> Reader:
        if self._reader:
            return self._reader
        from birdbell.survey.strip.reader import StripReader

        return StripReader(self.settings.margin_px)
