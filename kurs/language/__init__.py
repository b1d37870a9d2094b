"""Text in any language and direction. `kurs.words` is the way in."""
