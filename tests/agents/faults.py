"""A worker that kills itself at a chosen step. The product has no switch for that."""

import os
import signal

from forecue.agents.consumer import Consumer
from forecue.agents.intake import Intake
from forecue.agents.service import warm_up
from forecue.agents.transaction import Transaction
from forecue.agents.worker import Worker
from forecue.cli.app import app
from forecue.store import outbox

STEPS = (
    "received",
    "written, not committed",
    "committed",
    "half published",
    "published",
    "outbox cleared",
    "before acknowledging",
    "acknowledged",
)

warm_up()  # once, in the process that forks the workers


def run_worker(environment, output, step=None, nth=1):
    """Run `forecue worker`, and die by SIGKILL on reaching ``step`` for the ``nth`` time."""
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(os.open(output, os.O_WRONLY | os.O_CREAT | os.O_APPEND), 2)
    if step:
        _plant(step, nth)
    app(["worker"])


def _plant(step, nth):
    take_turn, write, send = Intake.take_turn, Transaction._write, Worker._send
    remove, acknowledge = outbox.remove, Consumer.acknowledge

    def reach(name, busy=True):
        nonlocal nth
        if name == step and busy:
            nth -= 1
            if not nth:
                os.kill(os.getpid(), signal.SIGKILL)

    def taking_turn(self, *arguments):
        reach("received", len(self.backlog))
        turn = take_turn(self, *arguments)
        reach("committed", turn.outputs)
        return turn

    def writing(self, connection):
        write(self, connection)
        reach("written, not committed")

    async def sending(self, messages):
        half = len(messages) // 2
        await send(self, messages[:half])
        reach("half published", half)
        await send(self, messages[half:])

    def removing(database, ids):
        reach("published")
        remove(database, ids)
        reach("outbox cleared")

    async def acknowledging(self, offsets):
        reach("before acknowledging")
        done = await acknowledge(self, offsets)
        reach("acknowledged", done)
        return done

    Intake.take_turn, Transaction._write, Worker._send = taking_turn, writing, sending
    outbox.remove, Consumer.acknowledge = removing, acknowledging
