"""The sets that a sweep can go over, each as a list of items with their code."""
