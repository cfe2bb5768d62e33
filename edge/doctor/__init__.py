"""`salon-mirror doctor`. Its findings quote no picture, key, name or address, so can be sent on."""
