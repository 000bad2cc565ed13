"""Does the attribute matter when all else is equal?"""
