"""matplotlib and WeasyPrint keep their settings in the process, so threads take turns with them."""

from threading import RLock

TURN = RLock()
