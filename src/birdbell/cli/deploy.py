"""What `make deploy` runs, in the checkout: ask, build, deploy, then set up."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

import boto3
import click
from botocore.exceptions import BotoCoreError, ClientError

from birdbell.cli.asking import ask
from birdbell.cli.aws_options import account_options
from birdbell.cli.setup import set_up
from birdbell.cli.terminal import Commands, say
from birdbell.errors import BirdbellError, SettingsError
from birdbell.live.audience import household_in
from birdbell.models.catalogue import EFFICIENTNET
from birdbell.models.store import ModelStore
from birdbell.naming.choosing import NO, YES, checked_choice, classifier_of
from birdbell.naming.records import Classifier
from birdbell.stack import deployment
from birdbell.stack.account import account_id
from birdbell.stack.budget import set_budget
from birdbell.stack.classifiers import set_classifier
from birdbell.stack.deployed import Description, Stack, find_stack
from birdbell.stack.deployment import Warnings, checked_budget, checked_email

SUGGESTED_BUDGET_USD = "10"
ML_BIRDBELL = ".venv-ml/bin/birdbell"  # which `make install-ml` installs


@click.command()
@click.option("--sam", required=True, type=Path, help="The SAM CLI that `make build` installs.")
@click.option("--email", help='Where AWS sends warnings, or "none".')
@click.option("--budget", help="The monthly bill, in US dollars, past which it warns. 0 sets none.")
@click.option("--names", help="Whether alerts name their visitors: yes, no, or a folder that `train` saved.")
@account_options
def deploy(
    session: boto3.Session,
    stack_name: str,
    profile: str | None,
    sam: Path,
    email: str | None,
    budget: str | None,
    names: str | None,
) -> None:
    """Build and deploy the stack, then run `birdbell setup`."""
    region, account = session.region_name, account_id(session)
    say(f"Deploying {stack_name} to {region}, in AWS account {account}.")
    earlier = deployment.earlier_deploy(session, stack_name)
    before = deployment.warnings_in(earlier)
    warnings = _warnings(before, email, budget)
    say(f"{_described(warnings)} `make deploy EMAIL=… BUDGET=…` changes that.")
    had_names = earlier is not None and earlier.parameters.get("Names") == "true"
    choice = _names(session, stack_name, earlier, names)
    classifier = _classifier(choice) if choice not in (None, NO) else None
    has_names = choice != NO and (had_names or classifier is not None)

    _run([_make(), "build"], "The build failed, and nothing on AWS was changed")
    say("Built. Skip the commands that SAM suggests: the deploy starts now, and takes a few minutes.")
    if earlier and earlier.status == deployment.NEVER_MADE:
        say("Clearing away the empty stack that the last, failed deploy left.")
        deployment.clear_failed_stack(session, stack_name)
    _deploy(session, stack_name, deployment.sam_deploy(sam, stack_name, region, profile, warnings, has_names))
    if warnings.budget_usd or (before and before.budget_usd):
        try:
            set_budget(session, account, stack_name, warnings)
        except (BotoCoreError, ClientError) as error:
            say(f"The budget alert could not be set, and the next `make deploy` tries again: {error}")
    if warnings.email and (not before or before.email != warnings.email):
        say(f"AWS has written to {warnings.email}. Click Confirm subscription there to hear of failures.")
    stack = find_stack(session, stack_name)
    _store_classifier(stack, classifier, has_names)
    say("Deployed. If the next steps are interrupted, `birdbell setup` carries on.")
    if not shutil.which("birdbell"):
        say("To use the `birdbell` command in a terminal, first run `source .venv/bin/activate` here.")
    set_up(stack)


def _deploy(session: boto3.Session, stack_name: str, command: list[str]) -> None:
    failure = "The deploy failed. The first FAILED or Error line says why; see docs/troubleshooting.md"
    try:
        _run(command, failure)
    except BirdbellError:
        if not deployment.was_refused_memory(session, stack_name):
            raise
        say("This account allows a function only 512 MB for now. Deploying again within that.")
        deployment.clear_failed_stack(session, stack_name)
        _run([*command, "MemoryCapped=true"], failure)


def _warnings(before: Warnings | None, email: str | None, budget: str | None) -> Warnings:
    """What was given, else what the last deploy had, else the user's answer."""
    if email is not None:
        address = checked_email(email)
    elif before:
        address = before.email
    else:
        say("AWS can email you when its bill passes a budget, and when alerts cannot reach Telegram.")
        address = ask("Your email address (Enter for none)", checked_email)

    if budget is not None:
        if (amount := checked_budget(budget)) and not address:
            raise SettingsError(
                "A budget alert needs an address: make deploy EMAIL=you@example.com BUDGET=10"
            )
        return Warnings(address, amount)
    if not address:
        return Warnings()
    if before and before.email:
        return Warnings(address, before.budget_usd)
    question = "Warn when the account's monthly bill passes how many US dollars (0 for never)"
    return Warnings(address, ask(question, checked_budget, SUGGESTED_BUDGET_USD))


def _names(
    session: boto3.Session, stack_name: str, earlier: Description | None, given: str | None
) -> str | None:
    """What was given, else the user's answer. None leaves the stack's names as they are."""
    if given is not None:
        return checked_choice(given)
    if earlier and earlier.outputs and "Names" in earlier.parameters:
        # An upload that was cut short leaves the parameter without its model.
        wanted = earlier.parameters["Names"] == "true"
        if not wanted or household_in(find_stack(session, stack_name).store.read()).classifier:
            return None
    say("Alerts can say what the visitor probably is, such as Hummingbird or A squirrel, for cents a month.")
    if not ModelStore().has(EFFICIENTNET):
        say("Preparing the model takes a one-time download: about 0.5 GB, or up to 4 GB on Linux.")
    return YES if click.confirm("Name the visitors?", True, err=True) else NO


def _classifier(choice: str) -> Classifier | None:
    """None if the model cannot be had, which is no reason to go without alerts."""
    store, failure = ModelStore(say=say), "The model could not be prepared"
    try:
        if not store.has(EFFICIENTNET):
            say("Installing PyTorch in .venv-ml, to convert the model. This can take several minutes.")
            _run([_make(), "install-ml"], failure)
            _run([ML_BIRDBELL, "models", "--download", EFFICIENTNET.name], failure)
        return classifier_of(store.open(EFFICIENTNET), choice)
    except BirdbellError as error:
        say(f"{error}. Deploying without it; `make deploy NAMES={shlex.quote(choice)}` tries again.")
        return None


def _store_classifier(stack: Stack, classifier: Classifier | None, has_names: bool) -> None:
    if classifier:
        say("Uploading the model, which takes a few minutes on a slow line.")
        try:
            set_classifier(stack.store, classifier)
        except (BotoCoreError, ClientError) as error:
            say(f"The model could not be uploaded: {error}")
    elif not has_names:
        set_classifier(stack.store, None)
    stored = household_in(stack.store.read()).classifier
    state = f"Visitors are named by {stored.description}" if stored else "Visitors are not named"
    say(f"{state}. `make deploy NAMES=…` changes that: yes, no, or a folder that `birdbell train` saved.")


def _make() -> str:
    return os.environ.get("MAKE", "make")


def _described(warnings: Warnings) -> str:
    if not warnings.email:
        return "There is no budget alert and no warning by email."
    budget = (
        f"a budget alert at ${warnings.budget_usd:,.2f} a month" if warnings.budget_usd else "no budget alert"
    )
    return f"Warnings go to {warnings.email}, with {budget}."


def _run(command: list[str], failure: str) -> None:
    # Its input is closed so that it cannot swallow answers that are meant for the set-up.
    if subprocess.run(command, stdin=subprocess.DEVNULL, check=False).returncode:
        raise BirdbellError(failure)


if __name__ == "__main__":
    Commands(commands=[deploy])(prog_name="make")
