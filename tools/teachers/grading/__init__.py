"""From a folder of submissions to a marks sheet and feedback, through nbgrader.

submissions.py finds each student's files, and reading.py reads them. recovery.py finds the answers,
with functions.py for the code, and puts them in a clean copy of the assignment, which release.py
describes. autograding.py has nbgrader mark the copies. sheet.py and feedback.py write the results,
and command.py joins these steps.
"""
