from regress_lab.ui.router import open_page
from regress_lab.ui.screen import show_screen
from regress_lab.ui.smooth import smooth_downloads

visit = open_page()
show_screen("smooth", visit)
smooth_downloads(visit.study)
