from regress_lab.ui.controls.panel import panel
from regress_lab.ui.heading import heading
from regress_lab.ui.router import open_page
from regress_lab.ui.views.explorer import explorer
from regress_lab.ui.views.lwr_notes import formula, gallery

study = open_page().study
heading("What does τ do?", study)
setup = explorer(study, "lwr", formula)

if (pictures := panel("gallery", "A gallery: τ from 0.1 to 20")).open:
    with pictures:
        gallery(setup)
