from regress_lab.ui.explorers import show_explorer
from regress_lab.ui.router import open_page

show_explorer("lwr", open_page())
