"""``python -m tools.grade``: see tools/teachers/grading/command.py."""

from tools.teachers.grading.command import main

if __name__ == "__main__":
    main()
