from regress_lab.ui.lessons.navigation import choose_step
from regress_lab.ui.lessons.step import show_step
from regress_lab.ui.router import open_page

visit = open_page()
show_step(visit, choose_step(visit))
