from regress_lab.ui.router import open_page
from regress_lab.ui.screen import show_explorer

show_explorer("lwr", open_page())
