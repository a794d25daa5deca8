"""Against a real scheduler and worker processes, on loopback."""

import socket

import pytest

from birdbell.errors import BirdbellError
from birdbell.survey import cluster, stretches
from birdbell.survey.cluster import Cluster
from tests.survey.cards import before_photo, files_in, interrupt
from tests.survey.guiding.fixed_camera import StandInFinder, birds_by_number, card, guided
from tests.tiny_models import NEEDS_ML

pytestmark = NEEDS_ML


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": "127.0.0.1:0"}
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as started:
        yield started


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setattr(stretches, "MOST_PHOTOS", 10)
    card(tmp_path / "cards/North", 20, dict.fromkeys(range(6, 13), ((100, 100),)))
    (card(tmp_path / "cards/South", 6, {3: [(400, 200)]}, view=lambda n: 1) / "9.jpg").write_text("no photo")
    return tmp_path / "cards"


def test_a_worker_killed_midway_changes_nothing_in_the_files(local, root, out, tmp_path):
    guided(root, tmp_path / "here").run()
    (fatal := tmp_path / "fatal").touch()

    with Cluster(local.scheduler_address) as remote:
        photos = guided(root, out, finder := StandInFinder(fatal=fatal)).run(cluster=remote)

    assert not fatal.exists()
    assert (finder.searched, len(birds_by_number(photos))) == (0, 8)
    assert files_in(out) == files_in(tmp_path / "here")


def test_a_run_stopped_on_the_cluster_is_finished_here_with_its_work_kept(local, root, out, tmp_path):
    guided(root, tmp_path / "here").run()

    with Cluster(local.scheduler_address) as remote, pytest.raises(KeyboardInterrupt):
        guided(root, out).run(before_photo(8, interrupt), remote)
    guided(root, out, finder := StandInFinder(), resume=True).run()

    assert finder.searched in (19, 20)  # the file that is no photo may be among the seven
    assert files_in(out) == files_in(tmp_path / "here")


def test_a_run_that_is_stopped_leaves_no_worker_searching_on(local, tmp_path, out):
    with Cluster(local.scheduler_address) as remote, pytest.raises(KeyboardInterrupt):
        guided(card(tmp_path / "cam", 60), out).run(before_photo(1, interrupt), remote)

    with local.get_client() as client:
        for worker in client.nthreads():  # each has one thread, so this waits for its task to end
            client.submit(int, workers=[worker], pure=False).result()
        news = [each for topic, each in client.get_events().items() if topic.startswith("birdbell")]
    assert len(news[-1]) < 30


def test_a_worker_with_other_weights_stops_the_run(local, root, out, monkeypatch):
    monkeypatch.setattr(StandInFinder, "describe", lambda _: {"detector": "newer", "classifier": "fixed"})

    with (
        Cluster(local.scheduler_address) as remote,
        pytest.raises(BirdbellError, match="detector colour, not newer"),
    ):
        guided(root, out).run(cluster=remote)


def test_a_worker_that_cannot_see_the_photos_stops_the_run(local, root, out, tmp_path):
    (run := guided(root, out)).plan()
    root.rename(tmp_path / "elsewhere")

    with Cluster(local.scheduler_address) as remote, pytest.raises(BirdbellError, match="cannot see"):
        run.run(cluster=remote)


def test_an_address_where_no_scheduler_answers_is_an_error_that_says_so(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_S", 0.3)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with pytest.raises(BirdbellError, match="No Dask scheduler answers"):
            Cluster(f"tcp://127.0.0.1:{unanswered.getsockname()[1]}")
