import sys
from pathlib import Path

# The installed script, as users run it.
ADJUTANT = (str(Path(sys.executable).with_name("adjutant")),)
