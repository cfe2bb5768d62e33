"""The benchmark: our pipeline beside MediaPipe Tasks, on the same frames in one run."""
