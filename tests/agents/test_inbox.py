import asyncio
import time

from faust.types import TP

from forecue.agents.consumer import Progress
from forecue.agents.deliveries import Delivery
from forecue.agents.inbox import MAX_GROUP, Inbox

SPEECH, ACTIONS = TP("speech", 0), TP("actions", 0)


def delivery(offset, age_s=0):
    return Delivery(*SPEECH, offset, time.time() - age_s, b"a", b"{}")


def progress(fetched, unfetched):
    return {SPEECH: Progress(fetched, unfetched, 0), ACTIONS: Progress(0, 0, 0)}


def test_no_offset_is_acknowledged_past_a_message_that_waits():
    inbox, group = Inbox(1), [delivery(offset) for offset in (4, 5, 6)]
    inbox.settle(group, waiting=group[1:2])
    assert inbox.unacknowledged() == {SPEECH: 5}
    inbox.acknowledged({SPEECH: 5})
    assert inbox.unacknowledged() == {}
    inbox.settle([], waiting=[])
    assert inbox.unacknowledged() == {SPEECH: 7}


def test_a_partition_is_held_while_it_is_behind_and_its_messages_are_old():
    inbox = Inbox(1)
    assert inbox.caught_up(progress(0, None)) == inbox.caught_up(progress(3, 0)) == set()
    inbox.settle([delivery(2, age_s=60)], [])
    assert inbox.caught_up(progress(3, 9)) == inbox.caught_up(progress(4, 0)) == set()
    assert inbox.caught_up(progress(3, 0)) == {0}
    inbox.settle([delivery(3)], [])
    assert inbox.caught_up(progress(4, 9)) == {0}


def test_a_full_inbox_holds_the_agent_until_it_is_closed_and_then_takes_nothing():
    async def fill_and_close():
        inbox = Inbox(1)
        for offset in range(MAX_GROUP - 1):
            await inbox.put(delivery(offset))
        last = asyncio.create_task(inbox.put(delivery(MAX_GROUP)))
        await asyncio.sleep(0.01)
        held = not last.done()
        inbox.close()
        await last
        await inbox.put(delivery(MAX_GROUP + 1))
        return held, await inbox.take(0)

    assert asyncio.run(fill_and_close()) == (True, [])
