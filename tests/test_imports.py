"""What importing the packages loads."""

import subprocess
import sys


def test_the_scores_the_figures_and_the_widgets_load_no_paper_and_no_torch():
    code = (
        "import sys, samekind.evaluation, samekind.figures, samekind_widgets;"
        "assert not {'torch', 'samekind.models', 'samekind.papers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
