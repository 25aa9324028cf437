"""The Faust agents, which feed the engine from Kafka."""
