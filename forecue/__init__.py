"""forecue listens to a medical simulation, ticks the checklist and says what to prepare next."""
