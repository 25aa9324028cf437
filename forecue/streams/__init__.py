"""Kafka topics, their messages, a publisher and a subscriber."""
