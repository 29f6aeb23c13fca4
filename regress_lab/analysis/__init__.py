"""From a dataset to an answer: the verdict, its cautions, and predictions."""
