"""How does a numeric outcome, such as pay, differ by group?"""
