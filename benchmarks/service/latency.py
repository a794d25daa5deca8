"""From the end of an upload to Telegram's request, and the detector's start-up."""

import statistics
import subprocess
import time

import click

from benchmarks.service import footage
from benchmarks.service.rig import Rig, ended_s, rig, spread
from birdbell.live.pace import SPACING_S
from sandbox.artifacts import LAMBDA_PYTHON
from sandbox.stack import Phone

ON_THE_WAY = ("Detector", "Notifier")
TIMED = "import time; began = time.perf_counter()\n{}\nprint(time.perf_counter() - began)"
BARE_START = """
import aws_lambda_powertools, boto3, cv2, msgspec, numpy, PIL.Image
aws = boto3.Session()
aws.client("dynamodb"), aws.client("s3")
"""
DETECTOR_START = """
import app
from birdbell.config import Config
from birdbell.vision.methods import detector_for
app.store("bucket"), detector_for(Config().detector)
"""


@click.command()
@click.option("--cold", is_flag=True, help="Start the detector and the notifier afresh for every alert.")
@click.option("--alerts", default=40, show_default=True)
def latency(cold: bool, alerts: int) -> None:
    """From the end of an upload to the request that sends its alert."""
    with rig() as bench, bench.sandbox.events.hold("schedule"):
        original = bench.warm_up(bench.sandbox.add_camera(), range(footage.WARM_UP, footage.EMPTY_FRAMES))
        trials = []
        for number in range(alerts):
            phone = bench.twin_of(original, f"Camera {number}")
            if cold:
                bench.emulator.restart(*ON_THE_WAY)
            time.sleep(SPACING_S)  # or the alert would wait for its turn in the chat
            trials.append(_one_alert(bench, phone))
        whole, calls_s, calls, *cpu = zip(*trials, strict=True)
        print(f"{alerts} alerts: {spread(whole)}")
        requests, in_moto_s = map(statistics.median, (calls, calls_s))
        print(f"On the way: {requests:.0f} AWS requests, which moto took {in_moto_s:.2f} s to answer")
        for function, cpu_s in zip(ON_THE_WAY, cpu, strict=True):
            print(f"{function} CPU, with what follows the alert: {spread(cpu_s)}")


def _one_alert(bench: Rig, phone: Phone) -> tuple[float, ...]:
    before, sent = bench.reading(), len(bench.chat.from_bot)
    bench.send(phone, footage.photo(footage.EMPTY_FRAMES))
    usage = bench.used_since(before)
    (alert,) = bench.chat.from_bot[sent:]
    (upload,) = [call for call in usage.calls if call.presigned]
    alert_s = alert.sent_at - time.time() + time.perf_counter()
    calls = [call for call in usage.calls if call.caller in ON_THE_WAY and call.began_s < alert_s]
    cpu_s = [usage.cpu_s[function] for function in ON_THE_WAY]
    return alert_s - ended_s(upload), sum(call.took_s for call in calls), len(calls), *cpu_s


@click.command()
@click.option("--pairs", default=20, show_default=True)
def startup(pairs: int) -> None:
    """The detector's imports and clients, against those of its libraries alone."""
    with rig() as bench:
        task, opt = bench.emulator.folders("Detector")
        environment = {**bench.sandbox.functions["Detector"].environment, "PYTHONPATH": str(opt / "python")}

        def seconds(code: str) -> float:
            command = [str(LAMBDA_PYTHON), "-B", "-c", TIMED.format(code)]
            return float(subprocess.check_output(command, cwd=task, env=environment))

        timings = [(seconds(BARE_START), seconds(DETECTOR_START)) for _ in range(pairs)]
        bare_s, detector_s = map(statistics.median, zip(*timings, strict=True))
        print(
            f"Bare {bare_s:.3f} s, the detector {detector_s:.3f} s: {detector_s / bare_s:.2f} times as long"
        )
