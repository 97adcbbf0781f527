"""The step Find: the groups, the question card, the map, and lists of texts."""
