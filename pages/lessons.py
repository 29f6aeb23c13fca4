from regress_lab.ui.lessons.step import show_lessons
from regress_lab.ui.router import open_page

show_lessons(open_page())
