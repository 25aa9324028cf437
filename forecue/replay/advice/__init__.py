"""Lead time and agreement of advice over recorded sessions."""
