"""What a reader must know about the input, and which rows and columns took no part."""
