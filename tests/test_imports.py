"""What importing the packages loads."""

import subprocess
import sys
from graphlib import TopologicalSorter

import grimp


def test_the_scores_the_figures_and_the_widgets_load_no_paper_and_no_torch():
    code = (
        "import sys, samekind.evaluation, samekind.figures, samekind_widgets;"
        "assert not {'torch', 'samekind.models', 'samekind.papers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_no_files_import_each_other_in_a_circle_at_run_time():
    packages = ("samekind", "samekind_widgets")
    graph = grimp.build_graph(*packages, exclude_type_checking_imports=True, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}

    # It raises CycleError, which names the files.
    assert len(list(TopologicalSorter(imports).static_order())) > 100
