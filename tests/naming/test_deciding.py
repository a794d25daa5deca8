import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from birdbell.alerts import captions
from birdbell.live.audience import Household
from birdbell.live.records import Camera, Sighting
from birdbell.naming.deciding import may_be_another, name_from, reading_of, silenceable
from birdbell.naming.records import Classifier, Graph, Name, is_silent, key_of, kind_of

BRAMBLING, GOLDFINCH, HUMMINGBIRD, MERGANSER = 10, 11, 94, 98
TABBY, SQUIRREL, MARMOT, WALL = 281, 335, 336, 825
GENERAL = Classifier("general", (Graph("", ""),))


def own(*labels):
    return Classifier("own", GENERAL.graphs * 2, labels, labels[:1])


def reading(logits, *own_logits, classifier=GENERAL):
    general = [float(logits.get(index, -20)) for index in range(1000)]
    return reading_of([general, list(map(float, own_logits))][: len(classifier.graphs)], classifier)


def text_of(*readings, classifier=GENERAL):
    name = name_from(readings[0], readings[1:], classifier)
    return name and name.text


@pytest.mark.parametrize(
    ("logits", "text"),
    [
        ({HUMMINGBIRD: 9}, "Hummingbird"),
        ({HUMMINGBIRD: 9, BRAMBLING: 9}, "Hummingbird?"),
        ({GOLDFINCH: 9}, "Goldfinch?"),
        ({GOLDFINCH: 9, BRAMBLING: 7.5}, "Bird"),
        ({BRAMBLING: 9, WALL: 4}, "Bird"),
        ({SQUIRREL: 9, WALL: 4}, None),
        ({BRAMBLING: 9}, "Bird"),
        ({SQUIRREL: 9}, "Squirrel"),
        ({MARMOT: 9}, "Mammal"),
        ({SQUIRREL: 9, HUMMINGBIRD: 9, WALL: 9}, None),
        ({WALL: 9}, None),
        ({MERGANSER: 9, BRAMBLING: 1, WALL: 3}, None),
    ],
)
def test_a_name_says_no_more_than_imagenet_can_know(logits, text):
    assert text_of(reading(logits)) == text


def test_clear_crops_settle_a_doubtful_one_but_never_overrule_the_one_shown():
    clear = [reading({HUMMINGBIRD: 9})] * 2
    assert text_of(reading({HUMMINGBIRD: 9, BRAMBLING: 9}), *clear) == "Hummingbird"
    assert text_of(reading({GOLDFINCH: 9}), *clear) == "Goldfinch?"
    assert text_of(reading({WALL: 9}), *clear) is None


@pytest.mark.parametrize(
    ("labels", "general", "logits", "text"),
    [
        (("blue_tit", "wren"), BRAMBLING, (9, 0), "Blue tit"),
        (("blue_tit", "wren"), BRAMBLING, (1, 0), "Blue tit?"),
        (("blue_tit", "wren"), BRAMBLING, (0, 0), "Bird"),
        (("blue_tit", "wren"), WALL, (9, 0), None),
        (("blue_tit", "wren"), SQUIRREL, (9, 0), "Squirrel"),
        (("red_squirrel", "wren"), SQUIRREL, (9, 0), "Red squirrel"),
        (("red_squirrels", "wren"), BRAMBLING, (9, 0), "Bird"),
        (("chipmunk", "Empty"), BRAMBLING, (9, 0), "Bird"),
        (("fox_sparrow", "wren"), BRAMBLING, (9, 0), "Fox sparrow"),
        (("catbird", "wren"), TABBY, (9, 0), "Cat"),
        (("bee", "Empty"), WALL, (9, 0), "Bee"),
        (("bee", "Empty"), WALL, (0, 9), None),
    ],
)
def test_a_users_model_names_only_what_it_can_have_learned(labels, general, logits, text):
    classifier = own(*labels)
    assert text_of(reading({general: 9}, *logits, classifier=classifier), classifier=classifier) == text


def test_silencing_mammals_covers_those_of_a_users_model():
    classifier = own("red_squirrel", "wren")
    read = reading({SQUIRREL: 9}, 9, 0, classifier=classifier)
    assert is_silent(name_from(read, [], classifier), ["mammal"])
    assert not may_be_another(read, ["mammal"], classifier)


@given(
    st.dictionaries(
        st.sampled_from([BRAMBLING, GOLDFINCH, HUMMINGBIRD, TABBY, SQUIRREL, WALL]), st.floats(0, 9)
    )
)
def test_with_every_mammal_silenced_whatever_may_well_be_a_bird_rings(logits):
    read = reading(logits)
    birds, mammals = (
        [logits.get(each, -20) for each in group]
        for group in ([BRAMBLING, GOLDFINCH, HUMMINGBIRD], [TABBY, SQUIRREL])
    )
    if max(birds) >= max(mammals):
        assert not is_silent(name_from(read, [], GENERAL), ["mammal", "squirrel", "bird"])
        assert may_be_another(read, ["mammal", "squirrel", "bird"], GENERAL)


def test_a_doubtful_bird_in_a_silenced_birds_visit_rings():
    assert not may_be_another(reading({HUMMINGBIRD: 9}), ["hummingbird"], GENERAL)
    assert may_be_another(reading({HUMMINGBIRD: 9, BRAMBLING: 9}), ["hummingbird"], GENERAL)
    assert may_be_another(reading({TABBY: 9}), ["squirrel"], GENERAL)


@given(st.text())
def test_any_class_can_be_silenced_by_typing_what_is_listed(label):
    (listed, *_) = silenceable(own(f"x{label}"))
    assert is_silent(Name(kind_of(f"x{label}"), sure=True), [key_of(listed)])


def test_a_tally_of_many_long_names_fits_a_caption():
    cameras = {f"{number}".ljust(60, "c"): 1000 for number in range(30)}
    names = [Name(kind_of(f"{number}" * 80), sure=False) for number in range(40)] * 200
    html = captions.tally("Wednesday's digest", cameras, [*names, *[None] * 22_000])
    assert len(html.replace("<b>", "").replace("</b>", "") + "\nThe sheet shows the best 25.") <= 1024


def test_records_from_before_there_were_names_still_open():
    shot = '{"photo":"p","at":1,"box":[0,0,1,1],"quality":1,"look":[]}'
    visit = f'{{"id":"1","first_at":1,"last_at":1,"photos":1,"opening":{shot},"best":{shot},"resting":null}}'
    stored = f'{{"camera":"c","visit":{visit},"number":1,"gap_s":30,"updated_at":1}}'
    sighting = msgspec.json.decode(stored, type=Sighting)
    assert (sighting.name, sighting.visit.best_shots) == (None, (sighting.visit.best,))
    assert msgspec.json.decode('{"digested_until":5}', type=Household).classifier is None
    assert (
        msgspec.json.decode('{"id":"c","name":"C","config":{"visits":{}}}', type=Camera).config.names.silent
        == ()
    )
