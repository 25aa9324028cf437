"""Kafka's topics and messages, with a publisher and a subscriber that need no model or database."""

from forecue.streams.cluster import BrokerError, Cluster
from forecue.streams.outputs import Output, Rejected, SessionOpened
from forecue.streams.publisher import Publisher
from forecue.streams.subscriber import Subscriber

__all__ = [
    "BrokerError",
    "Cluster",
    "Output",
    "Publisher",
    "Rejected",
    "SessionOpened",
    "Subscriber",
]
