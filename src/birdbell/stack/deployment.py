"""What `make deploy` needs to know before it runs SAM, and the command that it runs."""

import re
from pathlib import Path
from typing import NamedTuple

import boto3

from birdbell.cloud.runtime import CLIENT_CONFIG
from birdbell.errors import BirdbellError, SettingsError
from birdbell.stack.deployed import Description, describe

NEVER_MADE = "ROLLBACK_COMPLETE"  # the first deploy failed, and all that it made has been taken away again
ONLY_PLANNED = "REVIEW_IN_PROGRESS"


class Warnings(NamedTuple):
    email: str = ""
    budget_usd: float = 0


def checked_email(text: str) -> str:
    """Empty, or "none", is no address."""
    if (email := text.strip()).lower() in ("", "none"):
        return ""
    if not re.fullmatch(r"[\w.+'-]+@[\w-]+(\.[\w-]+)+", email, re.ASCII):
        raise SettingsError(f"{email!r} is not an email address")
    return email


def checked_budget(text: str) -> float:
    if not (
        match := re.fullmatch(r"\$? ?([0-9]{1,6}(?:[.,][0-9]{1,2})?) ?(?:\$|usd)?", text.strip().lower())
    ):
        raise SettingsError(f"{text!r} is not an amount in US dollars, such as 10 or 7.50")
    return float(match[1].replace(",", "."))


def earlier_deploy(session: boto3.Session, name: str) -> Description | None:
    """Raises BirdbellError if the stack of that name cannot take a deploy."""
    found = describe(session, name)
    if not found or found.status == ONLY_PLANNED:
        return None
    if not found.outputs and not warnings_in(found):
        raise BirdbellError(f"The stack {name} is not Birdbell's. Choose another name with BIRDBELL_STACK")
    if found.status.endswith("_IN_PROGRESS"):
        raise BirdbellError(f"AWS is still working on {name} ({found.status}). Try again in a few minutes")
    if found.status in ("ROLLBACK_FAILED", "DELETE_FAILED", "UPDATE_ROLLBACK_FAILED"):
        raise BirdbellError(f"The stack {name} is stuck ({found.status}). See docs/troubleshooting.md")
    return found


def warnings_in(found: Description | None) -> Warnings | None:
    if not found or "MonthlyBudget" not in found.parameters:
        return None
    return Warnings(found.parameters.get("Email", ""), float(found.parameters["MonthlyBudget"]))


def clear_failed_stack(session: boto3.Session, name: str) -> None:
    """CloudFormation will not deploy over the empty record that a failed first deploy leaves."""
    cloudformation = session.client("cloudformation", config=CLIENT_CONFIG)
    cloudformation.delete_stack(StackName=name)
    cloudformation.get_waiter("stack_delete_complete").wait(StackName=name, WaiterConfig={"Delay": 3})


def was_refused_memory(session: boto3.Session, name: str) -> bool:
    """Whether a first deploy failed because the account, being new, allows a function only 512 MB."""
    found = describe(session, name)
    if not found or found.status != NEVER_MADE:
        return False
    pages = session.client("cloudformation", config=CLIENT_CONFIG).get_paginator("describe_stack_events")
    events = (event for page in pages.paginate(StackName=name) for event in page["StackEvents"])
    return any("'MemorySize' value failed" in event.get("ResourceStatusReason", "") for event in events)


def sam_deploy(
    sam: Path, name: str, region: str, profile: str | None, warnings: Warnings, names: bool
) -> list[str]:
    """The rest of its options are in samconfig.toml."""
    return [
        str(sam),
        "deploy",
        *("--stack-name", name, "--region", region),
        *(("--profile", profile) if profile else ()),
        "--parameter-overrides",
        f'Email="{warnings.email}"',  # SAM takes an empty value only in quotes
        f"MonthlyBudget={warnings.budget_usd:.10g}",
        f"Names={str(names).lower()}",
    ]
