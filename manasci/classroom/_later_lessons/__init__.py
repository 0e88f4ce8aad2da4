"""The data of lessons 9 to 13, which go beyond the published puzzle.

A *sealed world* is the published puzzle with one rule changed in secret. A *hall* is a world in
which some mages have more health, and the log does not say who.

A lesson asks `sealed` for one of these by its number, and generates a log from it. Lesson 10 reads
real results, which `football` downloads.
"""
