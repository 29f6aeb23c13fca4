from regress_lab.ui.controls.panel import panel
from regress_lab.ui.heading import heading
from regress_lab.ui.router import open_page
from regress_lab.ui.views.explorer import explorer
from regress_lab.ui.views.knn_notes import against_the_line, in_scikit_learn, weights_compared

study = open_page().study
heading("What does k do?", study)
setup = explorer(study, "knn", in_scikit_learn)

with panel("parametric", "Parametric against non-parametric"):
    against_the_line(setup)
if (comparison := panel("weights", "Uniform against distance weights")).open:
    with comparison:
        weights_compared(study)
