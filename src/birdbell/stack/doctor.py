"""Examine a stack from end to end."""

from collections.abc import Iterator
from functools import partial

from birdbell.stack import checks
from birdbell.stack.chats import paired_chats
from birdbell.stack.classifiers import check_names
from birdbell.stack.deployed import Stack
from birdbell.stack.findings import Finding, Health, examined, guarded
from birdbell.stack.trial import ALERT, run_trial


def examine(stack: Stack) -> Iterator[Finding]:
    """Sends one test alert to every paired chat."""
    yield from examined("Stack", partial(checks.check_stack, stack))
    bot = list(examined("Bot", partial(checks.check_bot, stack)))
    yield from bot
    if bot_works := all(finding.health is Health.OK for finding in bot):
        yield from examined("Webhook", partial(checks.check_webhook, stack))
    yield from examined("Schedule", partial(checks.check_chores, stack))
    yield from guarded("Test photos", partial(_trial, stack, bot_works))
    yield from examined("Names", partial(check_names, stack))
    # After the trial, whose alert has just shown afresh which chats take messages.
    yield from examined("Chat", partial(checks.check_chats, stack))
    yield from examined("Camera", partial(checks.check_cameras, stack))
    yield from examined("Failures", partial(checks.check_leftovers, stack))


def _trial(stack: Stack, bot_works: bool) -> Iterator[Finding]:
    with_alert = bot_works and bool(paired_chats(stack.store))
    yield from run_trial(stack, with_alert)
    if not with_alert:
        yield Finding(Health.NOTE, ALERT, "Not tried: it needs a working bot and a paired chat")
