"""What the Lambda handlers share: clients, the store and logs. Nothing is made until it is asked for."""

import logging
import os

import boto3
from aws_lambda_powertools import Logger
from aws_lambda_powertools.logging.utils import copy_config_to_registered_loggers
from botocore.config import Config

from birdbell.clock import Clock, SystemClock
from birdbell.storage.dynamodb import DynamoTable
from birdbell.storage.s3 import S3Objects
from birdbell.storage.store import Records, Store

# The defaults wait a minute for a reply that will not come.
CLIENT_CONFIG = Config(connect_timeout=3, read_timeout=10, retries={"mode": "standard", "max_attempts": 4})
# Left to itself, boto3 signs URLs with SigV2 for the global host, which new buckets refuse or redirect.
S3_CONFIG = CLIENT_CONFIG.merge(
    Config(
        signature_version="s3v4",
        s3={"addressing_style": "virtual", "us_east_1_regional_endpoint": "regional"},
    )
)

clock: Clock = SystemClock()  # the sandbox puts its own here


def store_on(aws: boto3.Session, table: str, bucket: str, s3_config: Config = S3_CONFIG) -> Store:
    return Store(_table_on(aws, table), S3Objects(aws.client("s3", config=s3_config), bucket), clock)


def function_records() -> Records:
    """For a function that touches no photo."""
    return Records(_table_on(boto3.Session(), os.environ["TABLE"]), clock)


def function_store(bucket: str | None = None, aws: boto3.Session | None = None) -> Store:
    """The stack's store, as this function's environment names it."""
    return store_on(aws or boto3.Session(), os.environ["TABLE"], bucket or os.environ["BUCKET"])


def function_logger(service: str) -> Logger:
    """Powertools' logger, whose format the package's own loggers then share."""
    logger = Logger(service=service)
    logging.getLogger("birdbell")
    copy_config_to_registered_loggers(logger, include={"birdbell"})
    return logger


def _table_on(aws: boto3.Session, name: str) -> DynamoTable:
    return DynamoTable(aws.client("dynamodb", config=CLIENT_CONFIG), name)
