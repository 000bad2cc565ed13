"""``python -m lfitx``."""

from lfitx._cli import main

main()
