"""The chair session and consent: pure state machines, with the clock passed in."""
