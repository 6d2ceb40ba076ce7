"""``python -m tools.quizzes``: see tools/teachers/quizzes.py."""

from tools.teachers.quizzes import main

if __name__ == "__main__":
    main()
