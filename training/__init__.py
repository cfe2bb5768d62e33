"""Makes the weights of `edge.imaging.vision.parts_model`. See docs/hair-model.md."""
