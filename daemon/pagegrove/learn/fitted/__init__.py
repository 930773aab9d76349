"""What training produces: arrays, and the arithmetic that applies them. Nothing here imports scikit-learn."""
