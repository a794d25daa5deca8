from hypothesis import given
from hypothesis import strategies as st

from birdbell.live.audience import Chat
from birdbell.live.pace import booked, burst_s, turn_in
from sandbox.telegram.limits import CHAT_RATE


@given(st.sampled_from([1, -1]), st.lists(st.tuples(st.floats(0, 4), st.booleans()), max_size=30))
def test_edits_and_messages_keep_to_telegrams_pace_and_a_message_can_always_follow_an_edit(chat_id, wishes):
    chat, now, slots = Chat(chat_id, "", 0), 1000.0, []
    for pause_s, is_edit in wishes:
        slots.append(now := max(now + pause_s, turn_in(chat, is_edit)))
        chat = booked(chat, now, is_edit)
        assert not is_edit or turn_in(chat, is_edit=False) <= now
    most, window_s = CHAT_RATE
    assert burst_s(chat) >= window_s
    assert all(late >= early + burst_s(chat) for early, late in zip(slots, slots[most:], strict=False))
