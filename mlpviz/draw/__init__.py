"""Painting for the screen and for exports: QPainter, no widgets."""
