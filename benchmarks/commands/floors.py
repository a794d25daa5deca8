"""`python floors.py NAME ARGUMENT...`: the least that a command's job takes, with no Birdbell code.

Each job imports only what it needs, since start-up is part of the floor.
"""

import os
import sys


def start() -> None:
    pass


def stat(folder: str) -> None:
    for entry in os.scandir(folder):
        entry.stat()


def decode(folder: str) -> None:
    from concurrent.futures import ThreadPoolExecutor
    from pathlib import Path

    from PIL import Image

    def at_an_eighth(path: Path) -> None:
        with Image.open(path) as image:
            image.draft("RGB", (image.width // 8, image.height // 8))
            image.decodermaxblock = path.stat().st_size
            image.load()

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(at_an_eighth, Path(folder).iterdir()))


def detect(folder: str, model: str, animals: str) -> None:
    import numpy as np
    import onnxruntime

    decode(folder)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = len(os.sched_getaffinity(0))
    session = onnxruntime.InferenceSession(model, options)
    for _ in range(int(animals)):
        session.run(None, {session.get_inputs()[0].name: np.zeros((1, 3, 448, 640), np.float32)})


def classify(crops: str) -> None:
    import timm
    import torch

    network = timm.create_model("tf_efficientnetv2_s").eval()
    with torch.no_grad():
        for batch in torch.zeros(int(crops), 3, 224, 224).split(16):
            network(batch)


def read(*tables: str) -> None:
    import csv
    from pathlib import Path

    for table in tables:
        with Path(table).open(encoding="utf-8", newline="") as file:
            for _ in csv.reader(file):
                pass


def put(folder: str, url: str) -> None:
    from pathlib import Path

    import requests

    session, token = requests.Session(), {"X-Birdbell-Token": os.environ["BIRDBELL_TOKEN"]}
    for path in sorted(Path(folder).iterdir()):
        data = path.read_bytes()
        offer = {"name": path.name, "size": len(data), "modified": 0}
        signed = session.post(url, json=offer, headers=token).json()["url"]
        session.put(signed, data, headers={"If-None-Match": "*"}).raise_for_status()


def ask() -> dict[str, str]:
    import boto3

    (stack,) = boto3.client("cloudformation").describe_stacks(StackName="birdbell")["Stacks"]
    outputs = {each["OutputKey"]: each["OutputValue"] for each in stack["Outputs"]}
    boto3.client("dynamodb").scan(TableName=outputs["Table"], Limit=1)
    return outputs


def get(keys: str) -> None:
    from concurrent.futures import ThreadPoolExecutor
    from pathlib import Path

    import boto3

    bucket, s3 = ask()["Bucket"], boto3.client("s3")
    with ThreadPoolExecutor(6) as pool:
        listed = Path(keys).read_text().splitlines()
        list(pool.map(lambda key: s3.get_object(Bucket=bucket, Key=key)["Body"].read(), listed))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
