"""What a visitor's name changes."""

from birdbell.validated import Validated


class NameSettings(Validated, frozen=True):
    silent: tuple[str, ...] = ()  # the kinds whose alerts do not ring
