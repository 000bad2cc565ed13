"""From a raw table to a program: choose columns, discretize, encode, induce and weigh."""
