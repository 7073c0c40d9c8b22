"""Users' text, made safe for each format and fitted to the room that there is."""
