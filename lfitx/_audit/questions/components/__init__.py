"""How do further parts of pay differ, such as a bonus? Who gets any, and the gaps among those."""
