"""What does the usual regression on the controls show?"""
