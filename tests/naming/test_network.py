import os
import signal
import subprocess
import sys
import time

import pytest

from tests import colour_models

# Both processes stop in the middle of a crop, as they do when an invocation ends on Lambda.
FROZEN_MIDWAY = """
import os, signal, sys, threading
from PIL import Image
from birdbell.naming import network

net, crop = network.Network(sys.argv[1:]), Image.new("RGB", (224, 224))
net.run(crop)
network.LONGEST_RUN_S = 2.0
net._process.send_signal(signal.SIGSTOP)

def freeze():
    os.kill(os.getpid(), signal.SIGSTOP)
    threading.Timer(0.2, net._process.send_signal, [signal.SIGCONT]).start()

threading.Timer(0.2, freeze).start()
print(len(net.run(crop)[0]))
net.close()
"""


@pytest.mark.heavy
def test_time_spent_frozen_is_not_taken_for_a_hang(tmp_path):
    command = [sys.executable, "-c", FROZEN_MIDWAY, colour_models.classifier(tmp_path).graphs[0].key]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as notifier:
        os.waitpid(notifier.pid, os.WUNTRACED)
        time.sleep(2.0)
        notifier.send_signal(signal.SIGCONT)
        assert notifier.stdout.read() == "1000\n"
