from regress_lab.ui.heading import heading
from regress_lab.ui.router import open_page
from regress_lab.ui.views.stems import stem_plots

study = open_page().study
heading("Which variable predicts best on its own?", study)
stem_plots(study)
