"""Draws any scene: matplotlib for stills, a canvas player for motion. Internal."""
