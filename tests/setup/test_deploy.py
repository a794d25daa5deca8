"""`make deploy`, with scripts that only note their arguments in place of the build and of SAM."""

import os
import subprocess
from pathlib import Path
from urllib.parse import parse_qsl

import boto3
import pytest
from botocore.exceptions import ConnectionClosedError
from moto import mock_aws

from birdbell.cli.deploy import deploy
from birdbell.cli.terminal import Commands
from birdbell.live.audience import household_in
from birdbell.stack.budget import set_budget
from birdbell.stack.deployed import Description
from birdbell.stack.deployment import Warnings, clear_failed_stack
from sandbox.loopback import LoopbackServer, Response
from tests.colour_models import RED, general_model, trained_model
from tests.stack.shooting import stored_keys

ROOT = Path(__file__).parents[2]
EARLIER = {"Email": "me@example.com", "MonthlyBudget": "7.5", "Names": "false"}


class Deployer:
    def __init__(self, user, folder):
        self.user, self.folder, self.earlier, self.set_ups = user, folder, None, []
        self.budgets = []
        self.program("make")
        self.program("sam")

    def program(self, name, status=0, then=""):
        (self.folder / name).write_text(
            f'#!/bin/sh\necho "{name} $*" >> "{self.folder}/ran"\n{then}\nexit {status}\n'
        )
        (self.folder / name).chmod(0o700)

    def run(self, *flags, **options):
        (self.folder / "ran").write_text("")
        command = Commands(commands=[deploy])
        return self.user.run("deploy", "--sam", self.folder / "sam", *flags, command=command, **options)

    @property
    def ran(self):
        return (self.folder / "ran").read_text().splitlines()


@pytest.fixture
def deployer(user, tmp_path, monkeypatch):
    deployer = Deployer(user, tmp_path)
    monkeypatch.setattr("birdbell.models.store.user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr("birdbell.cli.deploy.ML_BIRDBELL", str(tmp_path / "birdbell"))
    monkeypatch.setenv("MAKE", str(tmp_path / "make"))
    monkeypatch.setattr("birdbell.stack.deployment.describe", lambda *_: deployer.earlier)
    monkeypatch.setattr("birdbell.cli.deploy.set_up", deployer.set_ups.append)
    monkeypatch.setattr("birdbell.cli.deploy.set_budget", lambda *given: deployer.budgets.append(given[-1]))
    return deployer


def test_a_first_deploy_offers_the_warnings_then_builds_deploys_and_sets_up(deployer):
    output = deployer.run(answers=["me", " me+birds@example.com ", "1,000", "$7,50", "n"])
    assert "not an email address" in output
    assert "not an amount" in output
    assert "Confirm subscription" in output
    assert deployer.ran == [
        "make build",
        "sam deploy --stack-name birdbell --region us-east-1 "
        '--parameter-overrides Email="me+birds@example.com" MonthlyBudget=7.5 Names=false',
    ]
    assert [stack.name for stack in deployer.set_ups] == ["birdbell"]


def test_a_later_deploy_asks_nothing_and_changes_only_what_it_is_given(deployer):
    deployer.earlier = Description("UPDATE_COMPLETE", EARLIER, outputs=object())
    for flags, parameters in [
        ([], 'Email="me@example.com" MonthlyBudget=7.5'),
        (["--budget", "0"], 'Email="me@example.com" MonthlyBudget=0'),
        (["--email", "new@example.com"], 'Email="new@example.com" MonthlyBudget=7.5'),
        (["--email", "none"], 'Email="" MonthlyBudget=0'),
    ]:
        deployer.run(*flags)
        assert deployer.ran[-1].endswith(f"{parameters} Names=false")
    assert [warnings.budget_usd for warnings in deployer.budgets] == [7.5, 0, 7.5, 0]


def test_names_are_offered_once_prepared_in_the_ml_environment_then_changed_and_removed(deployer, tmp_path):
    def stored():
        sandbox = deployer.user.sandbox
        classifier = household_in(sandbox.store.read()).classifier
        assert stored_keys(sandbox, "models/") == sorted(
            each.key for each in (classifier.graphs if classifier else ())
        )
        return deployer.ran[-1].split()[-1], classifier and classifier.description

    general_model(tmp_path / "converted")
    deployer.program("birdbell", then=f'mv "{tmp_path}/converted" "{tmp_path}/models"')
    deployer.run(answers=["", ""])
    assert deployer.ran[:3] == [
        "make install-ml",
        "birdbell models --download efficientnetv2-s",
        "make build",
    ]
    assert stored() == ("Names=true", "efficientnetv2-s")

    deployer.earlier = Description("UPDATE_COMPLETE", EARLIER | {"Names": "true"}, outputs=object())
    deployer.run("--names", trained_model(tmp_path / "my birds", {RED: "robin", None: "wren"}).folder)
    deployer.run()
    assert (deployer.ran[0], stored()) == ("make build", ("Names=true", "my birds"))
    deployer.run("--names", "No")
    assert stored() == ("Names=false", None)


def test_a_model_that_cannot_be_prepared_does_not_stop_the_deploy_but_a_wrong_folder_does(deployer, tmp_path):
    deployer.program("birdbell", status=1)
    assert "`make deploy NAMES=yes` tries again" in deployer.run(answers=["", "y"])
    assert (deployer.ran[-1].split()[-1], len(deployer.set_ups)) == ("Names=false", 1)
    assert "not a model that `birdbell train` saved" in deployer.run(
        "--names", tmp_path, answers=[""], status=2
    )
    assert not deployer.ran


def test_an_upload_that_fails_does_not_keep_the_bot_from_being_set_up(deployer, tmp_path, monkeypatch):
    def drop(*_):
        raise ConnectionClosedError(endpoint_url="S3")

    general_model(tmp_path / "models")
    monkeypatch.setattr("birdbell.stack.classifiers._uploaded", drop)
    output = deployer.run(answers=["", "y"])
    assert "The model could not be uploaded" in output
    assert ("Visitors are not named" in output, len(deployer.set_ups)) == (True, 1)


def test_the_budget_is_made_replaced_and_removed(monkeypatch):
    monkeypatch.delenv("AWS_ENDPOINT_URL", raising=False)  # moto answers in this process
    with mock_aws():
        session = boto3.Session(region_name="eu-north-1")
        for amount, expected in [(10, [10]), (7.5, [7.5]), (0, [])]:
            set_budget(session, "123456789012", "birdbell", Warnings("me@example.com", amount))
            found = session.client("budgets").describe_budgets(AccountId="123456789012").get("Budgets", [])
            assert [float(each["BudgetLimit"]["Amount"]) for each in found] == expected


@pytest.mark.parametrize(
    ("reason", "deploys"), [("'MemorySize' value failed to satisfy", 2), ("Access denied", 1)]
)
def test_an_account_with_a_memory_cap_is_deployed_again_within_it(deployer, monkeypatch, reason, deploys):
    events = (
        f"<StackEvents><member><ResourceStatusReason>{reason}</ResourceStatusReason></member></StackEvents>"
    )
    reply = f"<R><DescribeStackEventsResult>{events}</DescribeStackEventsResult></R>"
    monkeypatch.setattr("birdbell.stack.deployment.clear_failed_stack", lambda *_: None)
    deployer.earlier = Description("ROLLBACK_COMPLETE", EARLIER, None)
    deployer.program("sam", status=1)
    with LoopbackServer(lambda _: Response(200, reply.encode())) as cloudformation:
        monkeypatch.setenv("AWS_ENDPOINT_URL_CLOUDFORMATION", cloudformation.url)
        deployer.run(answers=["n"], status=1)
    assert [line.endswith("MemoryCapped=true") for line in deployer.ran[1:]] == [False, True][:deploys]


def test_nothing_slow_begins_while_something_is_wrong(deployer, monkeypatch):
    for earlier, cause in [
        (Description("UPDATE_IN_PROGRESS", EARLIER, object()), "still working"),
        (Description("UPDATE_ROLLBACK_FAILED", EARLIER, object()), "is stuck"),
        (Description("CREATE_COMPLETE", {}, None), "is not Birdbell's"),
    ]:
        deployer.earlier = earlier
        assert cause in deployer.run(status=1)
        assert not deployer.ran
    deployer.earlier = None
    assert "needs an address" in deployer.run("--email", "none", "--budget", "5", status=2)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "mistyped")
    assert "does not accept these credentials" in deployer.run(status=1)
    assert not deployer.ran


def test_a_failed_step_ends_the_deploy(deployer):
    deployer.program("sam", status=1)
    assert "The deploy failed" in deployer.run(answers=["", "n"], status=1)
    deployer.program("make", status=2)
    assert "The build failed" in deployer.run(answers=["", "n"], status=1)
    assert (deployer.ran, deployer.set_ups) == (["make build"], [])


def test_only_birdbells_own_failed_first_deploy_is_cleared_away(deployer, monkeypatch):
    cleared = []
    monkeypatch.setattr("birdbell.stack.deployment.clear_failed_stack", lambda _, name: cleared.append(name))
    deployer.earlier = Description("ROLLBACK_COMPLETE", {"Other": "1"}, None)
    assert "is not Birdbell's" in deployer.run(status=1)
    deployer.earlier = Description("ROLLBACK_COMPLETE", EARLIER, None)
    deployer.run(answers=["n"])
    assert cleared == ["birdbell"]
    assert "me@example.com" in deployer.ran[-1]


def test_clearing_a_failed_stack_waits_until_it_is_gone(monkeypatch):
    gone = b"<ErrorResponse><Error><Code>ValidationError</Code></Error></ErrorResponse>"
    replies, asked = iter([Response(200, b"<DeleteStackResponse/>"), Response(400, gone)]), []

    def answer(request):
        asked.append(dict(parse_qsl(request.body.decode())))
        return next(replies)

    with LoopbackServer(answer) as aws:
        monkeypatch.setenv("AWS_ENDPOINT_URL", aws.url)
        clear_failed_stack(boto3.Session(), "birdbell")
    assert [(each["Action"], each["StackName"]) for each in asked] == [
        ("DeleteStack", "birdbell"),
        ("DescribeStacks", "birdbell"),
    ]


def test_make_passes_on_its_own_variables_but_not_the_shells_email():
    def recipe(*variables):
        command = ["make", "--dry-run", "--assume-old=.venv/has-birdbell", "deploy", *variables]
        environment = {"PATH": os.environ["PATH"], "EMAIL": "git@example.com"}
        return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True).stdout

    assert recipe().split()[-2:] == ["--sam", ".venv-sam/bin/sam"]
    assert '--email "$EMAIL" --budget "$BUDGET"' in recipe("EMAIL=me@example.com", "BUDGET=5")
