"""The package as a user installs it: no checkout, and only the dependencies that it declares."""

import json
import os
import shlex
import signal
import subprocess
import sys
import threading
import tomllib
from datetime import datetime, timedelta

import pytest
from packaging.requirements import Requirement

from layers import ROOT
from tests.pictures import jpeg, scene, with_bird

pytestmark = [pytest.mark.heavy, pytest.mark.xdist_group("install")]


def attempt(*command, cwd=ROOT):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


def run(*command, cwd=ROOT):
    done = attempt(*command, cwd=cwd)
    assert done.returncode == 0, done.stderr
    return done.stdout


def pip(*arguments):
    return run(sys.executable, "-m", "pip", "--quiet", *arguments)


def git_url(_folder):
    return f"git+{ROOT.as_uri()}"


def wheel(folder):
    pip("wheel", "--no-deps", "--wheel-dir", folder, git_url(folder))
    return next(folder.glob("birdbell-*.whl"))


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    return folder


@pytest.fixture(scope="module", params=[wheel, git_url])
def installed(request, environment, tmp_path_factory):
    """The last commit, in an environment whose dependencies the two ways share."""
    into = ("--python", environment / "bin/python")
    source = request.param(tmp_path_factory.mktemp("wheel"))
    pip(*into, "install", "--no-compile", "--constraint", ROOT / "requirements/pins.txt", source)
    yield environment
    pip(*into, "uninstall", "--yes", "birdbell")


def test_every_module_template_and_data_file_is_installed(installed):
    committed = run("git", "ls-tree", "-r", "--name-only", "HEAD", cwd=ROOT / "src").splitlines()
    site = next(installed.glob("lib/*/site-packages"))
    assert any(name.endswith(".html") for name in committed)
    assert [name for name in committed if not (site / name).is_file()] == []


@pytest.fixture
def photos(tmp_path):
    (folder := tmp_path / "photos").mkdir()
    for number in range(24):
        pixels = with_bird(scene(seed=number)) if number == 22 else scene(seed=number)
        taken_at = datetime(2026, 5, 1, 9) + timedelta(seconds=2 * number)
        (folder / f"{number:02}.jpg").write_bytes(jpeg(pixels, taken_at))
    return folder


def test_replay_finds_a_visit_and_writes_its_page(installed, photos, tmp_path):
    printed = run(installed / "bin/birdbell", "replay", "photos", "--json", "--out", "page", cwd=tmp_path)
    assert [photo["file"] for photo in map(json.loads, printed.splitlines()) if photo["alert"]] == ["22.jpg"]
    assert "22.jpg" in (tmp_path / "page/replay.html").read_text()


def test_watch_prints_an_alert_and_ends_on_ctrl_c(installed, photos, tmp_path):
    command = [installed / "bin/birdbell", "watch", "photos", "--existing"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, encoding="utf-8") as watch:
        giving_up = threading.Timer(120, watch.kill)
        giving_up.start()
        alerted = any("22.jpg" in line for line in watch.stdout)
        watch.send_signal(signal.SIGINT)
        watch.communicate()
        giving_up.cancel()
    assert (alerted, watch.returncode) == (True, 0)


@pytest.mark.usefixtures("sandbox")
def test_a_camera_is_added_to_a_stack_with_its_tasker_project(installed, tmp_path):
    run(installed / "bin/birdbell", "camera", "add", "Pond", "--out", "phone", cwd=tmp_path)
    assert [file.suffix for file in (tmp_path / "phone").iterdir()] == [".xml"]


def test_without_the_ml_extra_the_advice_leads_to_it_with_no_checkout(installed, photos, tmp_path):
    for command in ("sift", "survey"):
        done = attempt(installed / "bin/birdbell", command, "photos", cwd=tmp_path)
        assert (done.returncode, "Traceback" in done.stderr) == (1, False)
        *_, python, wanted = shlex.split(done.stderr.splitlines()[-1].partition("run: ")[2])
        assert (python, wanted) == (str(installed / "bin/python"), "birdbell[ml]")
    offline = ("--isolated", "--python", python, "install", "--dry-run", "--no-index")
    tried = attempt(sys.executable, "-m", "pip", *offline, wanted, cwd=tmp_path)
    assert "(from birdbell[ml])" in tried.stderr  # it got as far as the extra's first library


IMPORT_EVERYTHING = """
import importlib, json, pkgutil, birdbell
missing = set()
for module in pkgutil.walk_packages(birdbell.__path__, "birdbell.", onerror=lambda name: None):
    try:
        if module.name != "birdbell.__main__":
            importlib.import_module(module.name)
    except ModuleNotFoundError as error:
        missing.add(error.name.partition(".")[0])
print(json.dumps(sorted(missing)))
"""


def test_no_module_needs_an_undeclared_package(installed, tmp_path):
    missing = json.loads(run(installed / "bin/python", "-c", IMPORT_EVERYTHING, cwd=tmp_path))
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"].get("optional-dependencies", {})
    assert set(missing) <= {Requirement(each).name for extra in extras.values() for each in extra}
