"""SCPI instruments that watch a simulated rail."""
