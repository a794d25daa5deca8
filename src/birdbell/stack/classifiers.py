"""A stack's classifier: storing it in the bucket, and checking that the notifier can run it."""

from collections.abc import Iterator
from pathlib import Path
from typing import cast

from msgspec.structs import replace

from birdbell.live.audience import household_in
from birdbell.live.cameras import real_cameras
from birdbell.live.namer import LONGEST_REST_S
from birdbell.live.naming import FIRST_ALERT_WAITS_S
from birdbell.live.records import Sighting
from birdbell.naming.deciding import silenceable
from birdbell.naming.records import Classifier, Graph, key_of
from birdbell.stack import trial_camera
from birdbell.stack.deployed import Stack
from birdbell.stack.failures import last_logged_error
from birdbell.stack.findings import Health
from birdbell.stack.placing import md5_of
from birdbell.stack.trial import PATIENCE_S, awaited
from birdbell.storage.s3 import S3Objects
from birdbell.storage.store import Store

PREFIX = "models/"  # the notifier may read nothing else but photos


def set_classifier(store: Store, local: Classifier | None) -> None:
    """The record changes between the upload and the deleting, so it never names a graph that is not there."""
    objects = cast(S3Objects, store.objects)
    graphs = tuple(_uploaded(objects, graph) for graph in local.graphs) if local else ()
    stored = replace(local, graphs=graphs, stored_at=store.clock.now()) if local else None
    store.transact(lambda each: each.put(replace(household_in(each), classifier=stored)))
    listed = objects.client.list_objects_v2(Bucket=objects.bucket, Prefix=PREFIX).get("Contents", [])
    objects.release_photos(sorted({each["Key"] for each in listed} - {graph.key for graph in graphs}))


def check_names(stack: Stack) -> Iterator[tuple[Health, str]]:
    """After the trial, whose bird the notifier must have shown to the classifier."""
    reads = stack.store.read()
    if not (classifier := household_in(reads).classifier):
        yield Health.OK, "off. `make deploy NAMES=yes` adds them"
        return
    mend = f"Run `make deploy NAMES={'FOLDER' if classifier.labels else 'yes'}`"
    if not any(reads.query(Sighting, trial_camera.ID)):
        yield Health.NOTE, "Not tried: it needs the test alert"
    elif not (times_s := awaited(stack.store.clock, lambda: _trial_times_s(stack.store))):
        cause = (
            last_logged_error(stack, since=stack.store.clock.now() - LONGEST_REST_S)
            or f"No answer in {PATIENCE_S:.0f} s"
        )
        yield Health.BROKEN, f"{classifier.description} does not run. {cause}. {mend}"
    elif min(times_s) > FIRST_ALERT_WAITS_S:
        slow = "That is too slow for the first alert, so names follow by an edit and silenced kinds ring"
        yield Health.NOTE, f"{classifier.description}, {min(times_s):.2f} s a crop. {slow}"
    else:
        yield Health.OK, f"{classifier.description}, {min(times_s):.2f} s a crop"
    known = set(map(key_of, silenceable(classifier)))
    for camera in real_cameras(reads):
        if unknown := [kind for kind in camera.config.names.silent if key_of(kind) not in known]:
            yield Health.NOTE, f"{camera.name}: silencing {', '.join(unknown)} does nothing. See /silence"


def _trial_times_s(store: Store) -> list[float]:
    sightings = store.read().query(Sighting, trial_camera.ID)
    return [reading.took_s for sighting in sightings for reading in sighting.readings.values()]


def _uploaded(objects: S3Objects, graph: Graph) -> Graph:
    """Under its checksum, so that a notifier that is loading the last model is not handed half of this."""
    key, data = f"{PREFIX}{graph.sha256}.onnx", Path(graph.key).read_bytes()
    head = objects.head(key)
    if not head or head["ETag"].strip('"') != md5_of(data):
        objects.client.put_object(Bucket=objects.bucket, Key=key, Body=data)
    return Graph(key, graph.sha256)
