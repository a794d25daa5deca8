"""What a changed region looks like: whose outline it has, and how to know the animal again."""

import cv2
import numpy as np

from birdbell.vision.evidence import Evidence
from birdbell.vision.planes import (
    Mask,
    Picture,
    Plane,
    blurred,
    grown,
    is_burnt_out,
    is_grey,
    quantile,
    summed,
    surroundings,
    tripled,
)

_BODY_SHARE = 0.4  # of a region's strong differences; below it are its halo and its shadow
_OVAL_FILL = 0.97  # of the ellipse with the same moments, which no other shape fills
_DROP_BLUR_PX, _DROP_LIGHT, _DROP_MISFIT = 2.5, 0.2, 0.25
_SIDE_SIGMA_PX = 2.5


def outline_in_frame(evidence: Evidence, mask: Mask) -> float:
    """Near 1 if a region stands out from its surroundings in the frame: something came.

    Near 0 if it does so in the background: something left.
    """
    near = surroundings(mask, 4)
    body = _body(evidence.difference[near], mask[near])
    outside = grown(body, 6) & ~grown(body, 1)
    rim = grown(body, 1) & grown(~body, 1)

    def step(picture: Picture) -> float:
        across = _local_mean(picture[near], body) - _local_mean(picture[near], outside)
        return float(np.sqrt(summed(across**2))[rim].sum()) + 1e-9

    seen, known = step(evidence.frame), step(evidence.expected)
    return seen / (seen + known)


def brightening(difference: Picture) -> Plane:
    """Positive where a difference is plain extra light, as from a fleck of sun, a raindrop or a lit moth."""
    light, red, blue = cv2.split(difference)
    tint = np.maximum(cv2.magnitude(red, blue) - 0.3 * np.abs(light), 0)
    return np.asarray(np.maximum(light, 0) ** 2 - 0.9 * (light**2 + (3 * tint) ** 2))


def is_featureless(evidence: Evidence, mask: Mask) -> bool:
    """Whether a region is burnt out, or a filled ellipse with no head, tail or legs."""
    body = _body(evidence.difference, mask)
    if is_burnt_out(evidence.frame[body], 0.3):
        return True
    points = np.argwhere(body)
    ellipse_px = 4 * np.pi * np.sqrt(np.linalg.det(np.cov(points.T, bias=True) + np.eye(2) / 40))
    return bool(len(points) > _OVAL_FILL * ellipse_px)


def is_defocused(evidence: Evidence, mask: Mask) -> bool:
    """Whether a region is the background gone soft, as behind a drop on the lens."""

    def misfit(expected: Picture) -> float:
        left = (evidence.frame - expected)[mask]
        left[:, 0] -= np.clip(left[:, 0].mean(), -_DROP_LIGHT, _DROP_LIGHT)
        return float((left**2).sum())

    return misfit(blurred(evidence.expected, _DROP_BLUR_PX)) < _DROP_MISFIT * misfit(evidence.expected)


def look_of(evidence: Evidence, mask: Mask) -> tuple[float, ...]:
    """Size, lightness and, in a colour photo, two hues; relative to the scene, so that light cancels."""
    body = _body(evidence.difference, mask)
    depth = cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 3)[body]
    colour = np.average(evidence.frame[body], axis=0, weights=np.minimum(depth, 50) ** 2)
    colour -= cv2.mean(evidence.expected)[:3]
    look = (0.5 * np.log(body.mean()), *colour[: 1 if is_grey(evidence.frame) else 3])
    return tuple(round(float(each), 3) for each in look)


def _body(difference: Picture, mask: Mask) -> Mask:
    strength = summed(difference**2)
    strong = mask & (strength >= _BODY_SHARE**2 * quantile(strength[mask], 0.9))
    return mask & ~grown(~grown(strong, 1), 1)


def _local_mean(picture: Picture, where: Mask) -> Picture:
    weights = tripled(where.astype(np.float32))
    return np.asarray(blurred(picture * weights, _SIDE_SIGMA_PX) / (blurred(weights, _SIDE_SIGMA_PX) + 1e-6))
