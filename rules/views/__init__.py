"""Plain data that a picture is drawn from, one module for each kind of picture."""
