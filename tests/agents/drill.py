"""Keeps sessions flowing through real servers while things break, then checks every one."""

import multiprocessing
import os
import random
import signal
import threading
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, closing
from functools import partial
from itertools import count, product

from kafka import KafkaProducer

from forecue.engine.session import Announced
from forecue.procedure.events import SpeechHeard
from forecue.store import outbox
from forecue.store.log import EventLog
from forecue.streams import Output, Publisher, Rejected
from tests.agents import faults
from tests.agents.rooms import MANIKIN, MICROPHONE, TOPICS, Room
from tests.agents.workers import PATIENCE_S, read_raw, until

ROOMS = 6
PAUSE_S = 0.05
TIMEOUT_S = 1.5  # shorter than a worker's default, since every kill waits for it


class Drill:
    def __init__(self, cluster, broker, postgres, folder, seed):
        self.cluster, self.broker, self.postgres = cluster, broker, postgres
        self.faults = Counter()
        self.sessions = {}
        self.messages = 0
        self._random, self._seed = random.Random(seed), seed
        self._url = postgres.new_database()
        self._output = folder / "workers.log"
        self._output.touch()
        self._workers, self._bad = [], []
        self._finishing = threading.Event()
        self._feeder = threading.Thread(target=self._feed, daemon=True)
        self._forks = multiprocessing.get_context("forkserver")
        self._forks.set_forkserver_preload([faults.__name__])

    def __enter__(self):
        self._feeder.start()
        return self

    def __exit__(self, *_):
        self._finishing.set()
        for worker in self._workers:
            worker.kill()
            worker.join()
        self._feeder.join()

    def start_worker(self, step=None, nth=1):
        settings = {"FORECUE_DATABASE": self._url, "FORECUE_WORKER_TIMEOUT_S": str(TIMEOUT_S)}
        arguments = {**os.environ, **settings}, self._output, step, nth
        self._workers.append(self._forks.Process(target=faults.run_worker, args=arguments))
        self._workers[-1].start()
        return self._workers[-1]

    def stop_worker(self, worker):
        worker.terminate()
        self._expect_exit(worker, 0)

    def kill_at(self, step):
        nth = self._random.randint(1, 2 if "acknowledg" in step else 6)
        self._expect_exit(self.start_worker(step, nth), -signal.SIGKILL)
        self.faults[f"kill -9: {step}"] += 1

    def rebalance(self):
        """Have a second worker join, work and leave."""
        second = self._joined()
        self.stop_worker(second)
        self.faults["rebalance, out and back"] += 1

    def freeze(self):
        """Have a worker lose its partitions unawares, and wake up believing that it has them."""
        second = self._joined()
        assignments = self._assignments()
        os.kill(second.pid, signal.SIGSTOP)
        until(lambda: self._assignments() > assignments, "the takeover")
        time.sleep(0.5)
        os.kill(second.pid, signal.SIGCONT)
        self._progress()
        self.stop_worker(second)
        self.faults["frozen worker"] += 1

    def restart_broker(self, *, kill):
        self._progress()
        self.broker.kill() if kill else self.broker.stop()
        self.broker.start()
        self._progress()
        self.faults["broker killed" if kill else "broker restarted"] += 1

    def crash_database(self):
        self._progress()
        self.postgres.crash()
        time.sleep(self._random.uniform(0.5, 3))
        self.postgres.start()
        self._progress()
        self.faults["database crashed"] += 1

    def finish_sessions(self):
        self._finishing.set()
        self._feeder.join()

    def check(self):
        """Wait for a running worker to finish, and fail if anything was lost or doubled."""
        self.finish_sessions()
        partitions = range(self.cluster.ensure_topics())
        with EventLog(self._url) as log:
            for id_, room in self.sessions.items():
                until(partial(room.is_stored_in, log), f"the last message of {id_}")
            until(lambda: not outbox.counts(log.database, partitions), "an empty outbox")
            published = self._published()
            for id_, room in self.sessions.items():
                events = log.read(id_, check=True).events
                room.check(events)
                announced = [event for event in events if isinstance(event, Announced)]
                assert sorted(published[id_]) == list(range(len(announced))), f"{id_} lost outputs"
                assert all(len(copies) == 1 for copies in published[id_].values()), id_
        until(lambda: len(self._rejected()) >= len(self._bad), "every rejection")
        assert sorted(self._rejected().values()) == sorted(self._bad)
        assert "Traceback" not in self._output.read_text(), self._output.read_text()

    def _feed(self):
        chance, names = random.Random(self._seed), (f"room-{n}" for n in count())
        talking = []
        with ExitStack() as stack:
            publishers = {
                (topic, origin): stack.enter_context(Publisher(self.cluster, topic, origin))
                for topic, origin in product(TOPICS, (MICROPHONE, MANIKIN))
            }
            raw = stack.enter_context(closing(KafkaProducer(**self.cluster.client_options())))
            while talking or not self._finishing.is_set():
                if len(talking) < ROOMS and not self._finishing.is_set():
                    talking.append(Room(next(names), chance))
                    self.sessions[talking[-1].id] = talking[-1]
                room = chance.choice(talking)
                origin, id_, message = room.next_message()
                send = partial(publishers[room.topics[origin], origin].send, room.id, id=id_)
                send(message)
                self.messages += 1
                if chance.random() < 0.05:
                    send(message)
                    self.faults["duplicate delivery"] += 1
                if chance.random() < 0.02 and not room.has_ended:
                    send(SpeechHeard(time_s=0, text="Not what this id was first sent with."))
                    self._bad.append((room.id, "invalid"))
                    self.faults["id used again"] += 1
                if chance.random() < 0.02:
                    raw.send(self.cluster.topic("transcripts"), b"{broken", room.id.encode())
                    self._bad.append((room.id, "malformed"))
                    self.faults["malformed message"] += 1
                if room.has_ended:
                    talking.remove(room)
                self._finishing.wait(PAUSE_S)
            raw.flush()

    def _published(self):
        """Return the distinct copies of each output, by session and number."""
        found = defaultdict(lambda: defaultdict(set))
        for record in read_raw(self.cluster, "actions") + read_raw(self.cluster, "advisories"):
            if b'"event":' in record.value:
                output = Output.model_validate_json(record.value)
                found[output.session][output.number].add(output.model_dump_json(exclude={"stale"}))
        return found

    def _rejected(self):
        found = (Rejected.model_validate_json(r.value) for r in read_raw(self.cluster, "rejected"))
        return {(r.topic, r.partition, r.offset): (r.session, r.code) for r in found}

    def _joined(self):
        self._progress()
        assignments, worker = self._assignments(), self.start_worker()
        until(lambda: self._assignments() >= assignments + 2, "a rebalance")
        self._progress()
        return worker

    def _assignments(self):
        return self._output.read_text().count("Serving partitions")

    def _progress(self):
        """Wait until the workers have stored some more."""
        with EventLog(self._url) as log:

            def stored():
                return sum(head.length for head in log.heads(list(self.sessions)).values())

            before = stored()
            until(lambda: stored() > before + 20, "the workers to go on")

    def _expect_exit(self, worker, status):
        worker.join(PATIENCE_S)
        assert worker.exitcode == status, (worker.exitcode, self._output.read_text()[-2000:])
        self._workers.remove(worker)
