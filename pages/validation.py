from regress_lab.ui.router import open_page
from regress_lab.ui.screen import show_screen

show_screen("validation", open_page())
