"""How strongly each pixel of a frame speaks for an animal."""

import cv2
import msgspec
import numpy as np

from birdbell.vision.planes import (
    Mask,
    Picture,
    Plane,
    averaged,
    halved,
    lightness,
    quantile,
    ramp,
    size_of,
    slope_squared,
    summed,
    surroundings,
)
from birdbell.vision.relight import patchy_light

CHANGED_SIGMAS = 3.0
UPHEAVAL = 3.0  # of unrest: the whole scene looks different
_MOST_EXCESS = 4.0  # so that a score measures how large a change is, more than how glaring
_NOISE_FLOORS = (0.015, 0.012, 0.012)
_SPREAD_TO_SIGMA = 1.7  # 1.25 for Gaussian noise; ripples and leaves have longer tails
_EDGE_SLACK_PX = 0.25
_VIVID_SLACK = 0.17
_TEXTURE_FLOOR = 0.02
_TEXTURE_RAMP = (0.1, 0.5)
_SHOWING = 0.25
_REACH_PX = 5  # of the filters that turn a difference into an excess
_UNLIKE_RAMP = (0.2, 0.5)


class Evidence(msgspec.Struct, frozen=True):
    frame: Picture  # aligned to the background
    expected: Picture  # the background in the frame's light
    difference: Picture
    noise: Picture  # the variance that is usual
    unrest: float  # how many times its usual variance the frame has as a whole; at least 1
    sigmas: Plane  # how unusual each pixel is
    excess: Plane  # the part of that which light does not explain; scores are sums of this

    @property
    def changed(self) -> Mask:
        return self.sigmas > CHANGED_SIGMAS


def weigh(frame: Picture, expected: Picture, spread: Picture) -> Evidence:
    """Compare a frame with what was expected, given how far each place usually strays."""
    difference = frame - expected
    noise = usual_variance(expected, spread)
    unrest = unrest_in(difference[::4, ::4] ** 2 / noise[::4, ::4])
    if max(unrest) > 1:
        noise = cv2.transform(noise, np.diag(unrest))
    total = summed(difference**2 / noise)
    sigmas = _pooled(total)
    excess = np.zeros_like(sigmas)
    if (changed := sigmas > CHANGED_SIGMAS).any():
        near = surroundings(changed, _REACH_PX)
        excess[near] = _unlit_excess(difference[near], noise[near], total[near])
    if excess.any():
        near = surroundings(excess > 0, _REACH_PX)
        excess[near] *= texture_replaced(frame[near], expected[near])
    return Evidence(frame, expected, difference, noise, max(unrest), sigmas, excess)


def _unlit_excess(difference: Picture, noise: Picture, total: Plane) -> Plane:
    light = lightness(difference)
    unlit = np.minimum(light**2, (light - patchy_light(light)) ** 2)
    unexplained = total - (light**2 - unlit) / lightness(noise)
    return np.clip(_pooled(unexplained) - CHANGED_SIGMAS, 0, _MOST_EXCESS)


def usual_variance(expected: Picture, spread: Picture) -> Picture:
    """What each place has taught, with allowance for edges, which stray, and vivid colours, which clip."""
    learnt = cv2.transform(spread**2, np.c_[np.eye(3) * _SPREAD_TO_SIGMA**2, np.square(_NOISE_FLOORS)])
    vividness = cv2.transform(expected**2, np.array([[0, 1, 1]]) * _VIVID_SLACK**2)
    slack = cv2.merge([_EDGE_SLACK_PX**2 * slope_squared(lightness(expected)), vividness, vividness])
    return cv2.add(cv2.resize(learnt, size_of(expected)), slack)


def unrest_in(ratios: Picture) -> list[float]:
    """Rain, a gust or a new light source stirs most of a frame at once; an animal does not."""
    return [max(1.0, 3 * quantile(ratios[..., channel], 0.5)) for channel in range(3)]


def texture_replaced(frame: Picture, expected: Picture) -> Plane:
    """0 where the background's pattern still shows through, as under any light; 1 where it is hidden."""
    seen, known = _texture(frame), _texture(expected)
    mismatch = averaged(summed((seen - known) ** 2), 5)
    texture = averaged(summed(seen**2 + known**2), 5)
    return ramp(mismatch / (texture + _TEXTURE_FLOOR**2), *_TEXTURE_RAMP)


def shows_through(evidence: Evidence, mask: Mask) -> bool:
    """Whether the background's pattern is still there over most of a large area."""
    seen, known = (_texture(lightness(each))[mask] for each in (evidence.frame, evidence.expected))
    shows = (seen - known) ** 2 < _SHOWING * (seen**2 + known**2)
    return bool(np.average(shows, weights=np.abs(known) + 1e-6) > 0.5)


def unlike(evidence: Evidence, earlier: Picture) -> Plane:
    """0 where a half-size difference seen earlier accounts for this one; 1 where it does not."""
    difference, noise = halved(evidence.difference), halved(evidence.noise)
    left, whole = (averaged(summed(each**2 / noise), 3) for each in (difference - earlier, difference))
    return cv2.resize(ramp(left / (whole + 1e-6), *_UNLIKE_RAMP), size_of(evidence.frame))


def share_of(evidence: Evidence, mask: Mask, weights: Plane) -> float:
    """The mean of `weights` over a region, counting most where its evidence lies."""
    return float(np.average(weights[mask], weights=evidence.excess[mask] + 1e-3))


def _texture(image: Picture) -> Picture:
    return np.asarray(image - averaged(image, 5))


def _pooled(ratios: Plane) -> Plane:
    return np.sqrt(np.abs(cv2.GaussianBlur(ratios, (3, 3), 0.75, borderType=cv2.BORDER_CONSTANT)))
