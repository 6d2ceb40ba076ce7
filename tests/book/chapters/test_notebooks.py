"""The rules of docs/writing.md that nbval and the build do not enforce."""

import ast
import re
import symtable
from collections import Counter

import nbformat
import pytest
import yaml

from glmlib.teach.exercises.definition import labels, load
from tools.authors.execute import complaints
from tools.chapters import CHAPTERS, ROOT, read
from tools.notebooks import myst
from tools.notebooks.cells import stub_label, tags
from tools.notebooks.exercises import exercises, split, statement
from tools.notebooks.normal_form import normalise
from tools.notebooks.stubs_and_captions import regenerate

MOST_UNFOLDED = 150  # lines of code in a chapter, where the aim is 120
SHORT = 5  # lines in the solution of a short exercise
NOT_LESSON_CODE = {"hide-cell", "hide-input", "exercise", "blanks"}
SOLUTION = re.compile(r"^:{3,}\{solution\} (\S+)\n:class: dropdown$", re.M)


def code(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def prose(notebook):
    return "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def is_live(output):
    return "glmlib-live" in output.get("data", {}).get("text/html", "")


@pytest.fixture(params=CHAPTERS, ids=lambda path: path.stem)
def notebook(request):
    return read(request.param)


def test_the_contents_list_every_chapter_in_order():
    parts = yaml.safe_load((ROOT / "_toc.yml").read_text("utf-8"))["parts"]
    pages = [page["file"] for part in parts for page in part["chapters"]]
    listed = [page for page in pages if re.match(r"book/\d", page)]
    assert listed == [f"book/{path.stem}" for path in CHAPTERS]


def boxes(notebook):
    return [block for block in myst.nested_blocks(prose(notebook)) if isinstance(block, myst.Box)]


def test_a_chapter_opens_with_its_idea_a_picture_and_its_aims(notebook):
    idea, imports, picture, _caption, aims = notebook.cells[:5]
    assert len(idea.source.split("\n\n")) == 2, "a title and one paragraph"
    assert tags(imports) == {"imports", "hide-cell"}
    assert "hide-input" in tags(picture) and "image/png" in picture.outputs[0].data
    [box] = [box for box in boxes(notebook) if "aims" in box.classes]
    assert box.body in aims.source
    assert len(re.findall(r"^- ", box.body, re.M)) in (3, 4)


def test_an_algorithm_has_a_label_an_input_an_output_and_steps(notebook):
    for box in boxes(notebook):
        if box.kind == "prf:algorithm":
            assert box.label.startswith("alg-")
            assert re.search(r"^\*\*Input:.+^\*\*Output:.+^1\. .+^2\. ", box.body, re.M | re.S)


def test_every_cell_was_executed_in_order(notebook):
    # nbval passes a cell that was never run.
    counts = [cell.execution_count for cell in code(notebook)]
    assert counts and counts == list(range(1, len(counts) + 1))


def test_nothing_failed_or_warned(notebook):
    for cell in code(notebook):
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr", cell.source


def test_every_claim_held_and_every_check_ran(notebook):
    assert complaints(notebook) == []


def bare_assertions(node):
    is_guard = isinstance(node, ast.With) and ast.unparse(node).startswith("with check.claim(")
    inner = () if is_guard else ast.iter_child_nodes(node)
    return isinstance(node, ast.Assert) + sum(map(bare_assertions, inner))


def test_no_guard_on_the_prose_can_stop_a_reader(notebook):
    for cell in code(notebook):
        assert not bare_assertions(ast.parse(cell.source)), cell.source


def test_no_printed_equation_is_checked_inside_a_guard(notebook):
    nodes = (node for cell in code(notebook) for node in ast.walk(ast.parse(cell.source)))
    for block in (ast.unparse(node) for node in nodes if isinstance(node, ast.With)):
        assert not re.match(r"with check.claim.*check.(printed|problem)", block, re.S), block


def test_no_cell_opts_out_of_nbval(notebook):
    for cell in code(notebook):
        assert not re.search("nbval|raises-exception", f"{cell.source} {tags(cell)}", re.I)


def test_the_file_is_as_the_executor_writes_it(notebook):
    stored = nbformat.writes(notebook)
    regenerate(notebook)
    normalise(notebook)
    unchanged = nbformat.writes(notebook) == stored
    assert unchanged, "Run python -m tools.execute on this notebook."


def test_printed_equations_are_checked_in_folded_cells(notebook):
    for cell in code(notebook):
        assert "check" not in tags(cell) or "hide-cell" in tags(cell), cell.source
        named_by_label = r'check\.(?!printed|problem)\w+\(\s*"(eq|def)-'
        assert not re.search(named_by_label, cell.source), cell.source


def test_the_code_does_not_drown_the_text(notebook):
    shown = "\n".join(cell.source for cell in code(notebook) if not tags(cell) & NOT_LESSON_CODE)
    assert len(re.findall(r"^.*\S", shown, re.M)) <= MOST_UNFOLDED


def test_every_figure_has_a_caption_and_alt_text(notebook):
    for cell in code(notebook):
        if any("image/png" in out.get("data", {}) and not is_live(out) for out in cell.outputs):
            options = cell.metadata.get("mystnb", {})
            assert options.get("figure", {}).get("caption"), cell.source
            assert options.get("image", {}).get("alt"), cell.source
            assert len(cell.outputs) == 1, cell.source


def test_every_exercise_has_a_grade_and_a_folded_solution(notebook):
    found = exercises(notebook)  # which refuses an exercise with no grade
    assert len(found) == prose(notebook).count("{exercise}")
    assert all(exercise.label.startswith("ex-") for exercise in found)
    assert SOLUTION.findall(prose(notebook)) == [exercise.label for exercise in found]


def test_two_exercises_judge_code_and_the_page_tests_their_solutions(notebook):
    cells = split(notebook)[1]
    current = ""
    coding = []
    for cell in cells:
        current = statement(cell).label if statement(cell) else current
        if label := stub_label(cell):
            assert label == current
            coding.append(label)
            [shown] = [c for c in cells if f'exercises.solution("{label}")' in c.source]
            assert re.search(r"\bcheck\.\w+\(", shown.source), "Test the solution independently."
    assert len(coding) >= 2
    assert min(lines_to_write(label) for label in coding) <= SHORT


def lines_to_write(label):
    exercise = load(label)
    return len(set(exercise.solution.splitlines()) - set(exercise.stub.splitlines()))


def test_run_all_ticks_no_exercise(notebook):
    for cell in filter(stub_label, notebook.cells):
        [output] = cell.outputs
        assert "✓" not in output.text and "Parts right: 0 of" in output.text


def test_only_the_stub_defines_the_names_that_the_student_writes(notebook):
    bound = Counter(name for cell in code(notebook) for name in names_bound(cell.source))
    for label in filter(None, map(stub_label, notebook.cells)):
        for function in load(label).functions:
            assert bound[function.__name__] == 1, function.__name__


def names_bound(source):
    symbols = symtable.symtable(source, "cell", "exec").get_symbols()
    return [s.get_name() for s in symbols if s.is_assigned() or s.is_imported()]


def test_every_coding_exercise_is_in_one_chapter():
    found = [stub_label(cell) for path in CHAPTERS for cell in read(path).cells]
    assert sorted(filter(None, found)) == sorted(labels())
