"""Bring one leased letter to each chat, at the pace that Telegram allows."""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from birdbell.alerts.messenger import (
    ChatClosedError,
    ChatMovedError,
    DeliveryError,
    Message,
    Messenger,
    RejectedError,
    SlowDownError,
)
from birdbell.live.audience import RINGS_AN_HOUR, Chat, Household, household_in, migrate_chat
from birdbell.live.drafts import Draft
from birdbell.live.outbox import Letter, Receipt, VisitAlert
from birdbell.live.pace import booked, burst_s, turn_in
from birdbell.storage.store import Store, Transaction

LEASE_S = 90.0
LONGEST_WAIT_S = 3.5
RECEIPT_TRIES = 5


class Result(NamedTuple):
    reached: bool  # some chat has it
    retry_at: float | None = None
    error: str = ""
    awaits: Literal["", "name", "turn"] = ""  # what its edit waits for, if it is tried again for that alone


class LeaseLostError(Exception):
    """Another sender has taken the letter."""


class _NotYetError(Exception):
    def __init__(self, until: float) -> None:
        self.until = until


class Delivery:
    def __init__(self, store: Store, messenger: Messenger, letter: Letter) -> None:
        self.store, self.messenger, self.letter = store, messenger, letter

    def to_everyone(self, reads: Transaction, draft: Draft) -> Result:
        letter = self.letter
        receipts = {receipt.chat: receipt for receipt in reads.query(Receipt, letter.id)}
        chats = [
            chat
            for chat in reads.query(Chat)
            if self.messenger.reaches(chat.id) and letter.chat in (None, chat.id, chat.former_id or chat.id)
        ]
        if not chats:
            return Result(bool(receipts), error="No chat is paired")
        first_sent_at = min((receipt.sent_at for receipt in receipts.values()), default=float("inf"))
        results = [
            self._to_chat(chat, household_in(reads), draft, receipts.get(chat.id))
            for chat in chats
            # A group's old messages cannot be edited once it has moved, and a new chat is owed no old ones.
            if chat.former_id not in receipts and (chat.id in receipts or chat.paired_at <= first_sent_at)
        ]
        retries = [result for result in results if result.retry_at is not None]
        reached = bool(receipts) or any(result.reached for result in results)
        errors = [result.error for result in (retries or results) if result.error]
        retry_at = min((result.retry_at or 0.0 for result in retries), default=None)
        only_edits_wait = retries and all(result.awaits for result in retries)
        return Result(reached, retry_at, errors[0] if errors else "", "turn" if only_edits_wait else "")

    def _to_chat(self, chat: Chat, household: Household, draft: Draft, receipt: Receipt | None) -> Result:
        try:
            try:
                self._show(chat, household, draft, receipt)
            except RejectedError as error:
                if isinstance(error, ChatClosedError) or not draft.picture_id:
                    raise
                # A group may forbid pictures.
                self._show(chat, household, draft._replace(picture=lambda: None), receipt)
        except _NotYetError as wait:
            is_soon = wait.until <= self.store.clock.now() + burst_s(chat)
            return Result(False, wait.until, awaits="turn" if receipt and is_soon else "")
        except SlowDownError as error:
            until = self.store.clock.now() + error.retry_after_s
            self.store.update(
                chat, lambda latest: replace(latest, next_send_at=max(latest.next_send_at, until))
            )
            return Result(False, until)
        except ChatMovedError as error:
            new_id = error.new_id
            self.store.transact(lambda transaction: migrate_chat(transaction, chat.id, new_id))
            return Result(False, self.store.clock.now())
        except RejectedError as error:
            trouble = str(error)
            self.store.update(chat, lambda latest: replace(latest, trouble=trouble))
            return Result(False, None, trouble)
        except DeliveryError as error:
            return Result(False, 0.0, str(error))
        return Result(True)

    def _show(self, chat: Chat, household: Household, draft: Draft, receipt: Receipt | None) -> None:
        needs_picture = not receipt or receipt.picture != draft.picture_id
        if receipt and (needs_picture or receipt.html != draft.message.html):
            _turn_within_reach(chat, self.store.clock.now(), is_edit=True)  # or it would be drawn in vain
        picture = draft.picture() if needs_picture else None
        message = draft.message._replace(picture=picture)
        if receipt and not picture and receipt.html == message.html:
            return
        chat = self._wait_for_turn(chat, is_edit=bool(receipt))
        now = self.store.clock.now()
        ring = not receipt and draft.ring and chat.may_ring(household, now, self.letter.is_held_up(now))
        if receipt:
            self.messenger.edit(chat.id, receipt.message_id, message, bool(receipt.picture))
        else:
            receipt = self._send(chat, message, ring)
        receipt = replace(
            receipt, html=message.html, picture=draft.picture_id if picture else receipt.picture
        )
        self._keep(receipt, (now,) if ring else ())

    def _send(self, chat: Chat, message: Message, ring: bool) -> Receipt:
        message_id, lasting = (
            self.messenger.send(chat.id, message, ring),
            isinstance(self.letter.subject, VisitAlert),
        )
        return Receipt(
            self.letter.id, chat.id, message_id, self.store.clock.now(), message.html, lasting=lasting
        )

    def _wait_for_turn(self, chat: Chat, is_edit: bool) -> Chat:
        """Book the chat's next slot and renew the lease in one commit, then sleep until the slot."""

        def book(transaction: Transaction) -> tuple[Chat, Letter, float]:
            transaction.prefetch([Letter.key_of(self.letter.id), Chat.key_of(*chat.address)])
            latest, now = transaction.get(Chat, *chat.address), self.store.clock.now()
            if transaction.get(Letter, self.letter.id) != self.letter:
                raise LeaseLostError
            if not latest:  # it has just moved or been unpaired: look again
                raise _NotYetError(now)
            slot = _turn_within_reach(latest, now, is_edit)
            transaction.put(booked(latest, slot, is_edit))
            transaction.put(renewed := replace(self.letter, leased_until=now + LEASE_S))
            return latest, renewed, slot

        latest, self.letter, slot = self.store.transact(book)
        self.store.clock.sleep(max(0.0, slot - self.store.clock.now()))
        return latest

    def _keep(self, receipt: Receipt, rang_at: tuple[float, ...]) -> None:
        """Tried harder than other writes: without its receipt, a message would be sent again."""

        def work(transaction: Transaction) -> None:
            transaction.prefetch([Receipt.key_of(*receipt.address), Chat.key_of(str(receipt.chat))])
            transaction.put(receipt)
            if (chat := transaction.get(Chat, str(receipt.chat))) and (rang_at or chat.trouble):
                recent = sorted({*chat.rang_at, *rang_at})[-RINGS_AN_HOUR:]
                transaction.put(replace(chat, rang_at=tuple(recent), trouble=""))

        for tries in range(1, RECEIPT_TRIES + 1):
            try:
                self.store.transact(work)
                break
            except Exception:
                if tries == RECEIPT_TRIES:
                    raise
                self.store.clock.sleep(0.2 * 2**tries)


def _turn_within_reach(chat: Chat, now: float, is_edit: bool) -> float:
    """The sender never sleeps on an edit, since a new alert may come meanwhile."""
    if (turn := turn_in(chat, is_edit)) > now + (0.0 if is_edit else LONGEST_WAIT_S):
        raise _NotYetError(turn)
    return max(now, turn)
