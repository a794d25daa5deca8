"""What each animal is: its group, then its kind if it has one. Model-labelled, but for CUB's species."""

from typing import NamedTuple

import msgspec

from birdbell.photos.boxes import Box

NOTHING = "nothing"


class Crop(NamedTuple):
    photo: str
    box: Box
    side_px: int | None = None  # the photo is first reduced to this
    flaw: str = ""  # and then given one of `stills.FLAWS`


class Case(msgspec.Struct):
    source: str
    subject: str  # cases of one subject stay on one side of the split
    truth: str
    best: list[Crop]
    first: Crop | None = None
    later: list[Crop] = []


_CUTOUTS = {
    "bird hummingbird": "0023",
    "bird parrot": "0041 0139 0170 0390 0441 0778",
    "bird raptor": "0060 0158",
    "bird duck": "0075 0742",
    "bird goose": "0197",
    "bird heron": "0223 0572 0851 0892",
    "bird robin": "0281 0398 0864",
    "bird owl": "0955",
    "bird": "0192 0264 0301 0321 0517 0567 0626 0632 0670 0672 0701 0711 0738 0769 0789 0805 0842 0909 0915 "
    "0947 0963",
    "mammal rabbit": "0163 0565 0656 0726",
    "mammal squirrel": "0175 0214 0224 0231 0249 0260 0261 0392 0395 0645",  # with three chipmunks
}
CUTOUTS = {stem: truth for truth, stems in _CUTOUTS.items() for stem in stems.split()}
FOOTAGE = {
    "real-bath": "bird",
    "real-feeder": "bird",
    "real-hummingbird": "bird hummingbird",
    "real-deer": "mammal deer",
}
TRAIL_MAMMALS = {
    "makers/DSCF0207.JPG": ("mammal deer", Box(0.80, 0.47, 1.0, 0.74)),
    "makers/snapshot_kgalagadi_KGA_S1_B09_B09_R1_KGA_S1_B09_R1_IMAG0634.JPG": (
        "mammal",
        Box(0.69, 0.48, 0.78, 0.61),
    ),
    "makers/snapshot_serengeti_S5_U10_U10_R4_S5_U10_R4_IMAG3595.JPG": ("mammal", Box(0.0, 0.44, 0.11, 0.62)),
    "speciesnet/african_elephants.jpg": ("mammal", Box(0.56, 0.42, 0.67, 0.58)),
    "speciesnet/american_black_bear.jpg": ("mammal bear", Box(0.44, 0.42, 0.76, 0.73)),
    "speciesnet/domestic_cattle.jpg": ("mammal", Box(0.38, 0.43, 0.50, 0.59)),
    "speciesnet/domestic_dog.jpg": ("mammal dog", Box(0.26, 0.10, 0.75, 0.68)),
    "speciesnet/ocelot.jpg": ("mammal cat", Box(0.04, 0.55, 0.54, 0.85)),
}
# By the last words of CUB's species.
SPECIES = {
    "Hummingbird": "hummingbird",
    "Violetear": "hummingbird",
    "Goldfinch": "goldfinch",
    "Indigo_Bunting": "indigo bunting",
    "Jay": "jay",
    "Mallard": "duck",
    "Gadwall": "duck",
    "Merganser": "duck",
    "Pelican": "pelican",
}
