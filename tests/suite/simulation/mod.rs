//! Three clones that work at random, checked against a model of what each person meant.
