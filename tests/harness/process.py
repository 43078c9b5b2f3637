import sys

ADJUTANT = (sys.executable, "-u", "-c", "from bot.cli import main; main()")
