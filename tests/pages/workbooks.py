import io

import pandas as pd


def workbook(**sheets):
    file = io.BytesIO()
    with pd.ExcelWriter(file) as book:
        for name, frame in sheets.items():
            frame.to_excel(book, sheet_name=name, index=False)
    return file.getvalue()
