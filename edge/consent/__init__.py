"""The chair session, presence and consent, as pure state machines; and their receipts."""
