"""Someone who tries an example, with the folders, the stack and the models that the manual speaks of."""

import _thread
import re
import shutil
import signal
import threading
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

from click.testing import CliRunner

from birdbell.cli import main
from birdbell.models.store import ModelStore
from birdbell.train.run import Training
from birdbell.upload.uploader import Uploader
from birdbell.watch import Watcher
from tests.pictures import jpeg, scene, with_bird
from tests.sift.shoots import BRIEFLY, garden, hopping, name_of, time_of
from tests.survey.cards import survey, two_cameras
from tests.train.crops import write_classes

NEEDS_MODELS = re.compile(r"birdbell[ .](sift|survey|report|train|models|naming)\b|--names\b")
UPLOAD_URL = "https://YOUR-UPLOAD-URL"


def time_lapse(folder, numbers=range(1225, 1237)):
    folder.mkdir(parents=True)
    for number in numbers:
        pixels = hopping(garden(0), number) if number == 1234 else garden(30 * number)
        (folder / name_of(number)).write_bytes(jpeg(pixels, time_of(number)))


def results(folder):
    survey(two_cameras(folder.with_name("surveyed")), folder).run()


# What an example may take for granted. It gets those that it names, unless it writes them with --out.
INPUTS = {
    **dict.fromkeys(["photos", "phone", "/media/card"], time_lapse),
    **{f"~/Pictures/{name}": time_lapse for name in ("bath", "pond", "Tethered")},
    "card": time_lapse,
    "cards": lambda folder: [time_lapse(folder / camera, range(1233, 1235)) for camera in ("North", "South")],
    "results": results,
    "results/crops": lambda folder: write_classes(folder, hummingbird=4, other=4),
    "IMG_0001.JPG": lambda path: path.write_bytes(jpeg(with_bird(scene()))),
}


class Reader:
    def __init__(self, request, monkeypatch, home):
        self._fixture, self._monkeypatch, self._home = request.getfixturevalue, monkeypatch, home
        self._request = request
        monkeypatch.chdir(home)
        for name in ("HOME", "XDG_CACHE_HOME", "BIRDBELL_HOME"):
            monkeypatch.setenv(name, str(home))
        # Not HF_HUB_OFFLINE: the hub's client reads it once, and would stay offline for later tests.
        monkeypatch.setattr("birdbell.models.downloads.download", None)
        for number in (signal.SIGINT, signal.SIGTERM):  # commands set their own handlers
            request.addfinalizer(partial(signal.signal, number, signal.getsignal(number)))
        self._ctrl_c = threading.Timer(1, _thread.interrupt_main)
        request.addfinalizer(self._ctrl_c.cancel)
        self._press_ctrl_c_during(Watcher, "run")
        self._press_ctrl_c_during(Uploader, "step")

    def prepare(self, text):
        for name, write in INPUTS.items():
            mentions = re.findall(rf"""(--out |Survey\("cards", )?(?<![^\s("])"?{name}(?![^\s"])""", text)
            if mentions and not mentions[0]:
                write(Path(self._placed(name)))
        if NEEDS_MODELS.search(text):
            shutil.copytree(self._fixture("tiny_store").folder, ModelStore().folder)
            epochs = Training.epochs  # learning is cut short, here and by BRIEFLY: it has tests of its own
            self._monkeypatch.setattr(Training, "epochs", lambda run: islice(epochs(run), 1))

    def type(self, words):
        """A `birdbell` call, which must succeed."""
        words, file = (words[:-2], words[-1]) if ">" in words else (words, None)
        answers = self._answers(words)
        if "--scheduler" in words:
            words[words.index("--scheduler") + 1] = self._scheduler
        words += BRIEFLY if words[0] == "sift" else ()
        result = CliRunner().invoke(main, list(map(self._placed, words)), answers, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        if file:
            Path(file).write_bytes(result.stdout_bytes)

    def run_python(self, text):
        if "BIRDBELL_TOKEN" in text:
            self._monkeypatch.setenv("BIRDBELL_TOKEN", self._pond.token)
            self._monkeypatch.setenv("BIRDBELL_URL", self._placed(UPLOAD_URL))
        try:
            exec(text, {"__name__": "__main__"})
        except KeyboardInterrupt:
            if not self._ctrl_c.ident:
                raise

    @cached_property
    def _pond(self):
        """A stack that is set up, with the cameras Bird bath and Pond, and a visit to Pond."""
        sandbox = self._fixture("owner").sandbox
        pond = sandbox.add_camera("Pond")
        for number in range(4):
            pond.shoot(name_of(number), jpeg(with_bird(scene()) if number == 3 else scene(seed=number)))
            sandbox.sleep(2)
        return pond

    @cached_property
    def _scheduler(self):
        from distributed import LocalCluster

        here = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None, "processes": False}
        quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}  # it serves HTTP even so
        cluster = LocalCluster(n_workers=1, threads_per_worker=1, scheduler_kwargs=quiet, **here)
        self._request.addfinalizer(cluster.close)
        return cluster.scheduler_address

    def _answers(self, words):
        command = main.commands[words[0]]
        if words[0] == "watch":
            return self._fixture("user").telegram.token + "\n"
        if words[0] == "upload":
            return self._pond.token + "\n"
        if hasattr(command, "commands") or any("--stack" in each.opts for each in command.params):
            assert self._pond
        return "y\n" * 3

    def _placed(self, word):
        if word == UPLOAD_URL:
            return self._fixture("owner").sandbox.outputs["UploadUrl"]
        return str(self._home / word.lstrip("~/")) if word.startswith(("~/", "/")) else word

    def _press_ctrl_c_during(self, kind, method):
        endless = getattr(kind, method)

        def interrupted(*arguments, **options):
            with suppress(RuntimeError):  # it is counting already
                self._ctrl_c.start()
            return endless(*arguments, **options)

        self._monkeypatch.setattr(kind, method, interrupted)
