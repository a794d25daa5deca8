"""The outbox's stream and the schedule: send what is due, and once a minute do the chores."""

import json
import os
from collections.abc import Callable
from functools import cache
from typing import Any
from urllib.parse import quote_plus

import boto3
from aws_lambda_powertools.utilities.parameters import SSMProvider

from birdbell.cloud import runtime
from birdbell.cloud.metrics import count_one
from birdbell.live.sender import Sender
from birdbell.live.tick import tick
from birdbell.telegram.api import BotApi
from birdbell.telegram.messenger import TelegramMessenger

TOKEN_CACHED_S = 10  # shorter than pairing takes, so that a new bot sends its own first messages

logger = runtime.function_logger("notifier")
aws = cache(boto3.Session)


@cache
def sender() -> Sender:
    parameters = SSMProvider(boto3_client=aws().client("ssm", config=runtime.CLIENT_CONFIG))
    name = os.environ["BOT_TOKEN_PARAMETER"]
    api = BotApi(lambda: str(parameters.get(name, max_age=TOKEN_CACHED_S, decrypt=True)))
    return Sender(
        runtime.function_store(aws=aws()), TelegramMessenger(api), on_trouble=lambda _: count_one("Trouble")
    )


@cache
def requeue() -> Callable[[str], None]:
    client = aws().client("lambda", config=runtime.CLIENT_CONFIG)
    detector, bucket = os.environ["DETECTOR"], os.environ["BUCKET"]

    def invoke(key: str) -> None:
        event = {"Records": [{"s3": {"bucket": {"name": bucket}, "object": {"key": quote_plus(key, "/")}}}]}
        client.invoke(FunctionName=detector, InvocationType="Event", Payload=json.dumps(event))

    return invoke


def handler(event: dict[str, Any], _context: object) -> None:
    # A stream record only says that there is mail: the outbox itself is the queue.
    sender().drain()
    if "Records" in event:
        return
    if tick(sender().store, requeue()):
        count_one("Trouble")
    sender().prepare_names()  # here, because the stream would hold back new alerts meanwhile
