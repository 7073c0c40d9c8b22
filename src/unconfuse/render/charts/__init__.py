"""The pictures that matplotlib draws, as inline SVG."""
