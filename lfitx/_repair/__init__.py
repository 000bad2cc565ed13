"""``repair``: the most accurate short program whose groups meet a ratio."""
