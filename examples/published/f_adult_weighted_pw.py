"""(f) As (d), with each rule counting the census weight (fnlwgt) of the rows that it covers."""

from d_adult_pw import main

if __name__ == "__main__":
    main(__doc__, weighted=True)
