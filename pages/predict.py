from regress_lab.ui.router import open_page

open_page()
