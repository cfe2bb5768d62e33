"""Salon Mirror: live hair colour on the device, haircut previews behind consent."""
