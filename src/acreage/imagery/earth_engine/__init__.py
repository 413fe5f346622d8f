"""Composites made by Google Earth Engine."""
