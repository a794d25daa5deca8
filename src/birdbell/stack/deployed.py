"""Finding a deployed stack, and what it is made of."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import boto3
import msgspec
from botocore.config import Config
from botocore.exceptions import ClientError

from birdbell.cloud.runtime import CLIENT_CONFIG, S3_CONFIG, store_on
from birdbell.errors import BirdbellError
from birdbell.storage.store import Store
from birdbell.telegram.api import BotApi

# A home's line stalls, and sending a body may pause no longer than connecting may take.
HOME_S3_CONFIG = S3_CONFIG.merge(Config(connect_timeout=30, read_timeout=60))


class Outputs(msgspec.Struct, frozen=True, rename="pascal"):
    """As template.yaml names them."""

    upload_url: str
    webhook_url: str
    bucket: str
    table: str
    bot_token_parameter: str
    failures_url: str
    log_group: str


class Description(NamedTuple):
    status: str
    parameters: dict[str, str]
    outputs: Outputs | None  # None while it is first being made, and for a stack that is not Birdbell's


@dataclass(frozen=True)
class Stack:
    session: boto3.Session
    name: str
    status: str
    outputs: Outputs

    @cached_property
    def store(self) -> Store:
        return store_on(self.session, self.outputs.table, self.outputs.bucket, HOME_S3_CONFIG)

    def bot_token(self) -> str | None:
        ssm = self.session.client("ssm", config=CLIENT_CONFIG)
        try:
            reply = ssm.get_parameter(Name=self.outputs.bot_token_parameter, WithDecryption=True)
        except ssm.exceptions.ParameterNotFound:
            return None
        return reply["Parameter"]["Value"]

    def keep_bot_token(self, token: str) -> None:
        """CloudFormation cannot make an encrypted parameter, so this one lies outside the stack."""
        self.session.client("ssm", config=CLIENT_CONFIG).put_parameter(
            Name=self.outputs.bot_token_parameter, Value=token, Type="SecureString", Overwrite=True
        )

    def required_bot_token(self) -> str:
        if not (token := self.bot_token()):
            raise BirdbellError("No Telegram bot is set up. Run `birdbell setup`")
        return token

    def bot(self) -> BotApi:
        token = self.required_bot_token()
        return BotApi(lambda: token)


def describe(session: boto3.Session, name: str) -> Description | None:
    try:
        (stack,) = session.client("cloudformation", config=CLIENT_CONFIG).describe_stacks(StackName=name)[
            "Stacks"
        ]
    except ClientError as error:
        if "does not exist" in str(error):  # its code is only ValidationError
            return None
        raise
    parameters = {
        each["ParameterKey"]: each.get("ParameterValue", "") for each in stack.get("Parameters", [])
    }
    values = {each["OutputKey"]: each["OutputValue"] for each in stack.get("Outputs", [])}
    try:
        return Description(stack["StackStatus"], parameters, msgspec.convert(values, Outputs))
    except msgspec.ValidationError:
        return Description(stack["StackStatus"], parameters, None)


def find_stack(session: boto3.Session, name: str) -> Stack:
    where = f"{name!r} in {session.region_name}"
    if not (found := describe(session, name)):
        raise BirdbellError(
            f"There is no stack named {where}. Run `make deploy` in a clone of Birdbell, "
            "or point to it with --region or --stack"
        )
    if not found.outputs:
        raise BirdbellError(
            f"The stack {where} is not a finished Birdbell ({found.status}). Run `make deploy`"
        )
    return Stack(session, name, found.status, found.outputs)
